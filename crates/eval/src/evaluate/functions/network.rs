//! Functions on address ranges.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::Needs::All;
use super::{ANY, Function, fail, string};
use crate::evaluate::fault::Outcome;
use crate::evaluate::val::{Order, Val};

pub(super) const ALL: &[Function] = &[
    ("cidrhost", 2, 2, All, cidrhost),
    ("cidrnetmask", 1, 1, All, cidrnetmask),
    ("cidrsubnet", 3, 3, All, cidrsubnet),
    ("cidrsubnets", 1, ANY, All, cidrsubnets),
];

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    /// 32 or 128.
    bits: u32,
    prefix: u32,
}

impl Network {
    fn parse(val: &Val) -> Outcome<Self> {
        let parsed = val.text()?.split_once('/').and_then(|(address, prefix)| {
            let (first, bits) = match address.parse().ok()? {
                IpAddr::V4(address) => (address.to_bits().into(), 32),
                IpAddr::V6(address) => (address.to_bits(), 128),
            };
            let network = Self { first, bits, prefix: prefix.parse().ok().filter(|prefix| *prefix <= bits)? };
            Some(Self { first: first & !network.span(), ..network })
        });
        parsed.map_or_else(|| fail("This is not an address range such as 10.0.0.0/16."), Ok)
    }

    /// The number of addresses, less one.
    fn span(self) -> u128 {
        u128::MAX.checked_shr(128 - (self.bits - self.prefix)).unwrap_or(0)
    }

    fn narrowed(self, more: &Val) -> Outcome<Self> {
        let prefix = u32::try_from(more.integer()?)
            .ok()
            .and_then(|more| more.checked_add(self.prefix))
            .filter(|prefix| *prefix <= self.bits);
        prefix.map_or_else(
            || fail("The range has too few bits left for that."),
            |prefix| Ok(Self { prefix, ..self }),
        )
    }

    fn address(self, bits: u128) -> String {
        if self.bits == 32 {
            Ipv4Addr::from_bits(bits as u32).to_string()
        } else {
            Ipv6Addr::from_bits(bits).to_string()
        }
    }

    /// The subnet that starts `offset` into `self`, if it fits.
    fn subnet(self, subnet: Self, offset: Option<u128>) -> Outcome {
        let offset = offset.filter(|offset| *offset <= self.span());
        offset.map_or_else(
            || fail("The range has no room for that subnet."),
            |offset| string(format!("{}/{}", self.address(self.first + offset), subnet.prefix)),
        )
    }
}

fn cidrhost(a: &[Val]) -> Outcome {
    let (network, number) = (Network::parse(&a[0])?, a[1].integer()?);
    let distance = u128::from(number.unsigned_abs());
    let offset = if number < 0 {
        network.span().checked_sub(distance - 1)
    } else {
        Some(distance).filter(|at| *at <= network.span())
    };
    offset.map_or_else(
        || fail("The range has no such host."),
        |offset| string(network.address(network.first + offset)),
    )
}

fn cidrnetmask(a: &[Val]) -> Outcome {
    let network = Network::parse(&a[0])?;
    if network.bits == 32 {
        string(network.address(!network.span()))
    } else {
        fail("Only an IPv4 range has a netmask.")
    }
}

fn cidrsubnet(a: &[Val]) -> Outcome {
    let network = Network::parse(&a[0])?;
    let subnet = network.narrowed(&a[1])?;
    let number = u128::try_from(a[2].integer()?).ok();
    network.subnet(subnet, number.and_then(|number| number.checked_mul(subnet.span())?.checked_add(number)))
}

fn cidrsubnets(a: &[Val]) -> Outcome {
    let (network, mut free) = (Network::parse(&a[0])?, Some(0_u128));
    let next = |more: &Val| {
        let subnet = network.narrowed(more)?;
        let offset = free.and_then(|free| free.checked_add(subnet.span())).map(|end| end & !subnet.span());
        free = offset.and_then(|offset| offset.checked_add(subnet.span())?.checked_add(1));
        network.subnet(subnet, offset.filter(|_| subnet.prefix > network.prefix))
    };
    Ok(Val::sequence(Order::List, a[1..].iter().map(next).collect::<Outcome<Vec<_>>>()?))
}
