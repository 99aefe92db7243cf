//! The methods of `org.keel25519.Native`. Every array is copied, so another thread cannot change what is signed.
//!
//! # Safety
//!
//! A handle is a `Box<SigningKey>`. `EdPrivateKey` alone holds it, keeps itself reachable during each call,
//! and frees it once, from a `Cleaner`.

#![allow(unsafe_code)]

use jni::JNIEnv;
use jni::objects::{JByteArray, JClass};
use jni::sys::{jboolean, jlong};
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

fn read32(env: &JNIEnv<'_>, array: &JByteArray<'_>) -> Outcome<Zeroizing<[u8; 32]>> {
    let mut signed = Zeroizing::new([0; 32]);
    env.get_byte_array_region(array, 0, &mut *signed)?;
    Ok(Zeroizing::new(signed.map(i8::cast_unsigned)))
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

#[unsafe(export_name = "Java_org_keel25519_Native_randomSecret")]
extern "system" fn random_secret<'a>(env: JNIEnv<'a>, _: JClass<'a>) -> JByteArray<'a> {
    guard(env, |env| {
        Ok(env.byte_array_from_slice(StaticSecret::generate()?.as_bytes())?)
    })
}

#[unsafe(export_name = "Java_org_keel25519_Native_x25519PublicKey")]
extern "system" fn x25519_public_key<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    secret: JByteArray<'a>,
) -> JByteArray<'a> {
    guard(env, |env| {
        let public = StaticSecret::from_bytes(&*read32(env, &secret)?).public_key();
        Ok(env.byte_array_from_slice(public.as_bytes())?)
    })
}

#[unsafe(export_name = "Java_org_keel25519_Native_x25519")]
extern "system" fn x25519<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    secret: JByteArray<'a>,
    peer: JByteArray<'a>,
) -> JByteArray<'a> {
    guard(env, |env| {
        let secret = StaticSecret::from_bytes(&*read32(env, &secret)?);
        match secret.diffie_hellman(&PublicKey::from_bytes(&*read32(env, &peer)?)) {
            Ok(shared) => Ok(env.byte_array_from_slice(shared.as_bytes())?),
            Err(_) => Ok(JByteArray::default()),
        }
    })
}

#[unsafe(export_name = "Java_org_keel25519_Native_newSigningKey")]
extern "system" fn new_signing_key<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    seed: JByteArray<'a>,
    public: JByteArray<'a>,
) -> jlong {
    guard(env, |env| {
        let key = Box::new(SigningKey::from_seed(&*read32(env, &seed)?));
        env.set_byte_array_region(
            &public,
            0,
            &key.verifying_key().to_bytes().map(u8::cast_signed),
        )?;
        Ok(Box::into_raw(key) as jlong)
    })
}

#[unsafe(export_name = "Java_org_keel25519_Native_freeSigningKey")]
unsafe extern "system" fn free_signing_key(_: JNIEnv<'_>, _: JClass<'_>, handle: jlong) {
    // SAFETY: see the top of the file.
    drop(unsafe { Box::from_raw(handle as *mut SigningKey) });
}

#[unsafe(export_name = "Java_org_keel25519_Native_sign")]
unsafe extern "system" fn sign<'a>(
    env: JNIEnv<'a>,
    _: JClass<'a>,
    handle: jlong,
    prehashed: jboolean,
    context: JByteArray<'a>,
    message: JByteArray<'a>,
) -> JByteArray<'a> {
    // SAFETY: see the top of the file.
    let key = unsafe { &*(handle as *const SigningKey) };
    guard(env, |env| {
        let signature = with_input(env, prehashed, &context, &message, |variant, input| {
            variant.sign(key, input)
        })??;
        Ok(env.byte_array_from_slice(&signature)?)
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
        let (public, signature) = (read32(env, &public)?, env.convert_byte_array(&signature)?);
        let verdict = with_input(env, prehashed, &context, &message, |variant, input| {
            variant.verify(Rules::Rfc8032, &public, input, exact(&signature)?)
        })?;
        Ok(verdict.is_ok().into())
    })
}
