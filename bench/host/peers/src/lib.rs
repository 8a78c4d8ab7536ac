//! C entry points to the Rust peers. bench/host/peers.h declares them.

use graviola::key_agreement::mlkem768::{Ciphertext, DecapKey, EncapKey, Message};
use pqcrypto_saber as _; // for its C, which bench/host/peers.h declares

#[no_mangle]
pub extern "C" fn graviola_keygen(pk: &mut [u8; 1184], sk: &mut [u8; 2400], seed: &[u8; 64]) {
    *sk = DecapKey::keygen_internal(seed).as_bytes();
    // The public key is a part of the private one, so it is not encoded twice.
    pk.copy_from_slice(&sk[1152..2336]);
}

#[no_mangle]
pub extern "C" fn graviola_encaps(
    ct: &mut [u8; 1088],
    ss: &mut [u8; 32],
    pk: &[u8; 1184],
    coins: &[u8; 32],
) {
    let key = EncapKey::from_bytes(pk).expect("a valid key");
    let (secret, ciphertext) = key.encaps_internal(Message(*coins));
    ct.copy_from_slice(ciphertext.as_ref());
    ss.copy_from_slice(secret.as_ref());
}

#[no_mangle]
pub extern "C" fn graviola_prepare(seed: &[u8; 64]) -> Box<DecapKey> {
    Box::new(DecapKey::keygen_internal(seed))
}

#[no_mangle]
pub extern "C" fn graviola_decaps(ss: &mut [u8; 32], ct: &[u8; 1088], key: &DecapKey) {
    ss.copy_from_slice(key.decaps_internal(&Ciphertext::from(*ct)).as_ref());
}

#[no_mangle]
pub extern "C" fn dalek_verify(signature: &[u8; 64], message: &[u8; 32], pk: &[u8; 32]) -> bool {
    use ed25519_dalek::{Signature, Verifier, VerifyingKey};

    VerifyingKey::from_bytes(pk)
        .and_then(|key| key.verify(message, &Signature::from_bytes(signature)))
        .is_ok()
}

/// Defines a function that makes a plan, and one that multiplies two adjacent elements.
/// out must hold two elements, since the peer works in place.
macro_rules! tfhe_product {
    ($module:ident, $word:ty, $plan:ident, $multiply:ident) => {
        #[no_mangle]
        pub extern "C" fn $plan(n: usize, q: $word) -> Box<tfhe_ntt::$module::Plan> {
            Box::new(tfhe_ntt::$module::Plan::try_new(n, q).expect("a prime with roots"))
        }

        /// # Safety
        /// Both arrays hold two elements.
        #[no_mangle]
        pub unsafe extern "C" fn $multiply(
            plan: &tfhe_ntt::$module::Plan,
            out: *mut $word,
            factors: *const $word,
        ) {
            let n = plan.ntt_size();
            let both = std::slice::from_raw_parts_mut(out, 2 * n);
            both.copy_from_slice(std::slice::from_raw_parts(factors, 2 * n));
            let (a, b) = both.split_at_mut(n);
            plan.fwd(a);
            plan.fwd(b);
            plan.mul_assign_normalize(a, b);
            plan.inv(a);
        }
    };
}

tfhe_product!(prime32, u32, tfhe_plan32, tfhe_multiply32);
tfhe_product!(prime64, u64, tfhe_plan64, tfhe_multiply64);
