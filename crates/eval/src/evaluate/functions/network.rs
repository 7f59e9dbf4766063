//! Functions on address ranges.

use std::net::IpAddr;

use ipnet::{IpAdd, IpNet};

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

fn parse(val: &Val) -> Outcome<IpNet> {
    match val.text()?.parse::<IpNet>() {
        Ok(network) => Ok(network.trunc()),
        Err(_) => fail("This is not an address range such as 10.0.0.0/16."),
    }
}

/// The number of its addresses, less one.
fn span(network: IpNet) -> u128 {
    match network.hostmask() {
        IpAddr::V4(mask) => mask.to_bits().into(),
        IpAddr::V6(mask) => mask.to_bits(),
    }
}

/// The address that lies `offset` into `network`, if it has so many.
fn address_at(network: IpNet, offset: Option<u128>) -> Option<IpAddr> {
    let offset = offset.filter(|offset| *offset <= span(network))?;
    Some(match network.network() {
        IpAddr::V4(first) => first.saturating_add(u32::try_from(offset).ok()?).into(),
        IpAddr::V6(first) => first.saturating_add(offset).into(),
    })
}

/// Its first subnet with `more` bits in the prefix.
fn narrowed(network: IpNet, more: &Val) -> Outcome<IpNet> {
    let prefix = u8::try_from(more.integer()?).ok().and_then(|more| more.checked_add(network.prefix_len()));
    let subnet = prefix.and_then(|prefix| IpNet::new(network.network(), prefix).ok());
    subnet.map_or_else(|| fail("The range has too few bits left for that."), Ok)
}

/// The subnet of the size of `like` that starts `offset` into `network`.
fn subnet_at(network: IpNet, like: IpNet, offset: Option<u128>) -> Outcome {
    match address_at(network, offset) {
        Some(first) => string(format!("{first}/{}", like.prefix_len())),
        None => fail("The range has no room for that subnet."),
    }
}

fn cidrhost(a: &[Val]) -> Outcome {
    let (network, number) = (parse(&a[0])?, a[1].integer()?);
    let distance = u128::from(number.unsigned_abs());
    let offset = if number < 0 { span(network).checked_sub(distance - 1) } else { Some(distance) };
    address_at(network, offset)
        .map_or_else(|| fail("The range has no such host."), |host| string(host.to_string()))
}

fn cidrnetmask(a: &[Val]) -> Outcome {
    match parse(&a[0])? {
        IpNet::V4(network) => string(network.netmask().to_string()),
        IpNet::V6(_) => fail("Only an IPv4 range has a netmask."),
    }
}

fn cidrsubnet(a: &[Val]) -> Outcome {
    let network = parse(&a[0])?;
    let subnet = narrowed(network, &a[1])?;
    let number = u128::try_from(a[2].integer()?).ok();
    subnet_at(
        network,
        subnet,
        number.and_then(|number| number.checked_mul(span(subnet))?.checked_add(number)),
    )
}

fn cidrsubnets(a: &[Val]) -> Outcome {
    let (network, mut free) = (parse(&a[0])?, Some(0_u128));
    let next = |more: &Val| {
        let subnet = narrowed(network, more)?;
        let offset = free.and_then(|free| free.checked_add(span(subnet))).map(|end| end & !span(subnet));
        free = offset.and_then(|offset| offset.checked_add(span(subnet))?.checked_add(1));
        subnet_at(network, subnet, offset.filter(|_| subnet.prefix_len() > network.prefix_len()))
    };
    Ok(Val::sequence(Order::List, a[1..].iter().map(next).collect::<Outcome<Vec<_>>>()?))
}
