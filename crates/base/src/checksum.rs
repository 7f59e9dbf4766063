//! The CRC-32 that set codes and links use.

use crc::{CRC_32_ISO_HDLC, Crc};

pub static CRC32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
