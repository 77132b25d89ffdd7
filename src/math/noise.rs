//! Repeatable randomness: the same seed gives the same picture everywhere.

use glam::DVec3;

/// Scrambles an integer into a number from 0 up to 1 (the SplitMix64 finaliser).
pub fn scramble(value: u64) -> f64 {
    let mut bits = value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ (bits >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
}

/// Value noise from 0 to 1: a random height at each whole-number point, blended smoothly between.
/// It repeats every `period` units, which is a power of two.
pub fn tiled(at: DVec3, seed: u64, period: i64) -> f64 {
    let cell = at.to_array().map(f64::floor);
    let within = at - DVec3::from_array(cell);
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |index: usize| {
        let (mut key, mut weight) = (seed, 1.0);
        for axis in 0..3 {
            let is_far = index >> axis & 1 == 1;
            let coordinate = (cell[axis] as i64).wrapping_add(is_far.into()) & (period - 1);
            key = key.wrapping_mul(0x1_0000_01b3).wrapping_add(coordinate as u64);
            weight *= if is_far { eased[axis] } else { 1.0 - eased[axis] };
        }
        weight * scramble(key)
    };
    (0..8).map(corner).sum()
}
