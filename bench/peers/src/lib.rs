//! C entry points to the Rust peers. bench/peers.h declares them.

use graviola::key_agreement::mlkem768::{Ciphertext, DecapKey, EncapKey, Message};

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
