//! The methods of `org.keel25519.Native`. Every array is copied, so another thread cannot change what is signed.
//!
//! # Safety
//!
//! An expanded key is the bytes of a `SigningKey`, which is three byte arrays with no padding. `EdPrivateKey` alone
//! holds them, never changes or serializes them, and hands them back to this same library.

#![allow(unsafe_code)]

use jni::JNIEnv;
use jni::objects::{JByteArray, JClass};
use jni::sys::jboolean;
use keel25519::ed25519::{Rules, SigningKey, prehash};
use keel25519::x25519::{PublicKey, StaticSecret};
use keel25519_binding_common::{Variant, contain_panic, exact};
use zeroize::Zeroizing;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Runs `body`. Its error or panic becomes a Java exception, unless one is pending already.
fn guard<'a, T: Default>(mut env: JNIEnv<'a>, body: impl FnOnce(&JNIEnv<'a>) -> Outcome<T>) -> T {
    let outcome = contain_panic(|| body(&env)).unwrap_or_else(|| Err("internal error".into()));
    outcome.unwrap_or_else(|error| {
        if !env.exception_check().unwrap_or(true) {
            let _ = env.throw_new("java/security/ProviderException", error.to_string());
        }
        T::default()
    })
}

fn read<const N: usize>(env: &JNIEnv<'_>, array: &JByteArray<'_>) -> Outcome<Zeroizing<[u8; N]>> {
    let mut signed = Zeroizing::new([0; N]);
    env.get_byte_array_region(array, 0, &mut *signed)?;
    Ok(Zeroizing::new(signed.map(i8::cast_unsigned)))
}

fn fill<const N: usize>(env: &JNIEnv<'_>, array: &JByteArray<'_>, bytes: &[u8; N]) -> Outcome<()> {
    // SAFETY: `i8` has the layout of `u8`. A converted copy would have to be wiped.
    let signed = unsafe { &*std::ptr::from_ref(bytes).cast::<[i8; N]>() };
    Ok(env.set_byte_array_region(array, 0, signed)?)
}

/// Gives `work` the variant, and the message or its digest. A null context is none.
fn with_input<T>(
    env: &JNIEnv<'_>,
    prehashed: jboolean,
    context: &JByteArray<'_>,
    message: &JByteArray<'_>,
    work: impl FnOnce(Variant<'_>, &[u8]) -> T,
) -> Outcome<T> {
    let context = (!context.is_null())
        .then(|| env.convert_byte_array(context))
        .transpose()?;
    let message = env.convert_byte_array(message)?;
    Ok(match context.as_deref() {
        context if prehashed != 0 => work(
            Variant::Prehashed(context.unwrap_or_default()),
            &prehash(&message),
        ),
        Some(context) => work(Variant::Context(context), &message),
        None => work(Variant::Pure, &message),
    })
}

#[unsafe(export_name = "Java_org_keel25519_Native_x25519KeyPair")]
extern "system" fn x25519_key_pair<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    random: jboolean,
    secret: JByteArray<'a>,
    public: JByteArray<'a>,
) {
    guard(env, |env| {
        let key = if random != 0 {
            let key = StaticSecret::generate()?;
            fill(env, &secret, key.as_bytes())?;
            key
        } else {
            StaticSecret::from_bytes(&*read(env, &secret)?)
        };
        fill(env, &public, key.public_key().as_bytes())
    });
}

#[unsafe(export_name = "Java_org_keel25519_Native_x25519")]
extern "system" fn x25519<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    secret: JByteArray<'a>,
    peer: JByteArray<'a>,
) -> JByteArray<'a> {
    guard(env, |env| {
        let secret = StaticSecret::from_bytes(&*read(env, &secret)?);
        match secret.diffie_hellman(&PublicKey::from_bytes(&*read(env, &peer)?)) {
            Ok(shared) => Ok(env.byte_array_from_slice(shared.as_bytes())?),
            Err(_) => Ok(JByteArray::default()),
        }
    })
}

#[unsafe(export_name = "Java_org_keel25519_Native_expandKey")]
extern "system" fn expand_key<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    seed: JByteArray<'a>,
    expanded: JByteArray<'a>,
    public: JByteArray<'a>,
) {
    guard(env, |env| {
        let key = SigningKey::from_seed(&*read(env, &seed)?);
        hand_over(env, &key, &expanded, &public)
    });
}

#[unsafe(export_name = "Java_org_keel25519_Native_generateKey")]
extern "system" fn generate_key<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    seed: JByteArray<'a>,
    expanded: JByteArray<'a>,
    public: JByteArray<'a>,
) {
    guard(env, |env| {
        let key = SigningKey::generate()?;
        fill(env, &seed, key.as_seed())?;
        hand_over(env, &key, &expanded, &public)
    });
}

const EXPANDED_KEY_BYTES: usize = 128;
const _: () =
    assert!(size_of::<SigningKey>() == EXPANDED_KEY_BYTES && align_of::<SigningKey>() == 1);

fn hand_over(
    env: &JNIEnv<'_>,
    key: &SigningKey,
    expanded: &JByteArray<'_>,
    public: &JByteArray<'_>,
) -> Outcome<()> {
    // SAFETY: see the top of the file.
    let bytes = unsafe { &*std::ptr::from_ref(key).cast::<[u8; EXPANDED_KEY_BYTES]>() };
    fill(env, expanded, bytes)?;
    fill(env, public, key.verifying_key().as_bytes())
}

#[unsafe(export_name = "Java_org_keel25519_Native_sign")]
unsafe extern "system" fn sign<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    expanded: JByteArray<'a>,
    prehashed: jboolean,
    context: JByteArray<'a>,
    message: JByteArray<'a>,
    output: JByteArray<'a>,
) {
    guard(env, |env| {
        let expanded = read::<EXPANDED_KEY_BYTES>(env, &expanded)?;
        // SAFETY: see the top of the file.
        let key = unsafe { &*expanded.as_ptr().cast::<SigningKey>() };
        let signature = with_input(env, prehashed, &context, &message, |variant, input| {
            variant.sign(key, input)
        })??;
        fill(env, &output, &signature)
    })
}

#[unsafe(export_name = "Java_org_keel25519_Native_verify")]
extern "system" fn verify<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    public: JByteArray<'a>,
    prehashed: jboolean,
    context: JByteArray<'a>,
    message: JByteArray<'a>,
    signature: JByteArray<'a>,
) -> jboolean {
    guard(env, |env| {
        let (public, signature) = (read(env, &public)?, env.convert_byte_array(&signature)?);
        let verdict = with_input(env, prehashed, &context, &message, |variant, input| {
            variant.verify(Rules::Rfc8032, &public, input, exact(&signature)?)
        })?;
        Ok(verdict.is_ok().into())
    })
}
