//! The powers of 2 modulo an odd number. To walk through them all would take the compiler seconds.

/// The least k > 0 for which 2^k is 1. It divides Euler's totient.
pub(super) const fn order(modulus: usize) -> usize {
    let mut order = totient(modulus);
    let mut untried = order;
    while untried > 1 {
        let prime = least_factor(untried);
        untried /= prime;
        if power(order / prime, modulus) == 1 {
            order /= prime;
        }
    }
    order
}

/// The least k > 0 for which 2^k is 1 or −1.
pub(super) const fn symmetric_order(modulus: usize) -> usize {
    let order = order(modulus);
    if power(order / 2, modulus) == modulus - 1 && order > 1 { order / 2 } else { order }
}

const fn power(k: usize, modulus: usize) -> usize {
    if k == 0 {
        return 1;
    }
    let root = power(k / 2, modulus);
    ((root * root % modulus) << (k % 2)) % modulus
}

const fn totient(n: usize) -> usize {
    if n == 1 {
        return 1;
    }
    let prime = least_factor(n);
    totient(n / prime) * if (n / prime).is_multiple_of(prime) { prime } else { prime - 1 }
}

const fn least_factor(n: usize) -> usize {
    let mut factor = 2;
    while factor * factor <= n {
        if n.is_multiple_of(factor) {
            return factor;
        }
        factor += 1;
    }
    n
}
