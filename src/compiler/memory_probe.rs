//! Tests whether an allocation would succeed before it is needed, because Rust aborts the process when one fails.

/// Whether `byte_count` more bytes can be allocated. The probe touches no page, so it is cheap.
pub fn is_available(byte_count: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_reserved = probe.try_reserve_exact(byte_count).is_ok();
    // Without `black_box`, the optimizer would remove the unused allocation.
    std::hint::black_box(probe);
    is_reserved
}
