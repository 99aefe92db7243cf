//! provider-keymgmt(7). Import and export let the default provider's encoders and decoders handle our keys.

use crate::abi::{Dispatch, SELECT_KEYPAIR, SELECT_PRIVATE, SELECT_PUBLIC, dispatch, free};
use crate::generation::{self, Generation};
use crate::key::Key;
use crate::params::{self, Callback, OCTETS, Param, Value, described};
use crate::provider::Provider;
use std::ffi::{c_int, c_void};

pub const X25519: &[Dispatch] = functions::<false>();
pub const ED25519: &[Dispatch] = functions::<true>();

const fn functions<const SIGNS: bool>() -> &'static [Dispatch] {
    const {
        dispatch! {
            NEW = 1 => new::<SIGNS>,
            GEN_INIT = 2 => generation::init::<SIGNS>,
            GEN_SET_PARAMS = 4 => generation::set_params,
            GEN_SETTABLE_PARAMS = 5 => generation::settable,
            GEN = 6 => generation::generate,
            GEN_CLEANUP = 7 => free::<Generation>,
            FREE = 10 => free::<Key>,
            GET_PARAMS = 11 => get_params,
            GETTABLE_PARAMS = 12 => gettable,
            SET_PARAMS = 13 => set_params,
            SETTABLE_PARAMS = 14 => settable,
            HAS = 21 => has,
            VALIDATE = 22 => validate,
            MATCH = 23 => matches,
            IMPORT = 40 => import,
            IMPORT_TYPES = 41 => halves,
            EXPORT = 42 => export,
            EXPORT_TYPES = 43 => halves,
            DUP = 44 => duplicate,
        }
    }
}

described!(halves: c"pub" OCTETS, c"priv" OCTETS);
described!(settable: c"encoded-pub-key" OCTETS);
described!(gettable: c"bits" INTEGER, c"security-bits" INTEGER, c"security-category" INTEGER, c"max-size" INTEGER,
    c"mandatory-digest" TEXT, c"encoded-pub-key" OCTETS, c"pub" OCTETS, c"priv" OCTETS);

extern "C" fn new<const SIGNS: bool>(provider: &'static Provider) -> Box<Key> {
    Box::new(Key::empty(provider, SIGNS))
}

unsafe extern "C" fn get_params(key: &Key, list: *mut Param<'_>) -> c_int {
    key.provider.status(|| unsafe {
        params::answer(list, |name| {
            Some(match name {
                b"bits" => Value::Integer(if key.signs { 256 } else { 253 }),
                b"security-bits" => Value::Integer(128),
                b"security-category" => Value::Integer(0),
                b"max-size" => Value::Integer(if key.signs { 64 } else { 32 }),
                b"mandatory-digest" if key.signs => Value::Text(c""),
                b"pub" | b"encoded-pub-key" => Value::Octets(key.public.as_ref()?),
                b"priv" => Value::Octets(key.secret.as_ref()?.as_bytes()),
                _ => return None,
            })
        })
    })
}

unsafe extern "C" fn set_params(key: &mut Key, list: *const Param<'_>) -> c_int {
    key.provider.status(
        || match unsafe { params::find(list, c"encoded-pub-key") }? {
            None => Ok(()),
            public => key.set(None, public),
        },
    )
}

extern "C" fn has(key: Option<&Key>, selection: c_int) -> c_int {
    key.is_some_and(|key| {
        (selection & SELECT_PUBLIC == 0 || key.public.is_some())
            && (selection & SELECT_PRIVATE == 0 || key.secret.is_some())
    })
    .into()
}

/// The halves were matched on import. As in the default provider, an Ed25519 public key must be on the curve.
extern "C" fn validate(key: &Key, selection: c_int, _thoroughness: c_int) -> c_int {
    let point = key
        .public
        .filter(|_| key.signs && selection & SELECT_PUBLIC != 0);
    let on_curve = key.provider.status(|| {
        point
            .as_ref()
            .map(keel25519::ed25519::VerifyingKey::from_bytes)
            .transpose()?;
        Ok(())
    });
    on_curve & has(Some(key), selection)
}

/// A secret always comes with its public half, so comparing those is enough.
extern "C" fn matches(a: &Key, b: &Key, selection: c_int) -> c_int {
    (selection & SELECT_KEYPAIR == 0 || (a.public.is_some() && a.public == b.public)).into()
}

unsafe extern "C" fn import(key: &mut Key, selection: c_int, list: *const Param<'_>) -> c_int {
    key.provider.status(|| unsafe {
        if selection & SELECT_KEYPAIR == 0 {
            return Ok(());
        }
        let secret = params::find(list, c"priv")?.filter(|_| selection & SELECT_PRIVATE != 0);
        key.set(secret, params::find(list, c"pub")?)
    })
}

unsafe extern "C" fn export(
    key: &Key,
    selection: c_int,
    callback: Callback,
    argument: *mut c_void,
) -> c_int {
    let mut list = [Param::END; 3];
    if let Some(public) = key
        .public
        .as_ref()
        .filter(|_| selection & SELECT_KEYPAIR != 0)
    {
        list[0] = Param::new(c"pub", OCTETS, public);
    }
    if let Some(secret) = key
        .secret
        .as_ref()
        .filter(|_| selection & SELECT_PRIVATE != 0)
    {
        list[1] = Param::new(c"priv", OCTETS, secret.as_bytes());
    }
    unsafe { callback(list.as_ptr(), argument) }
}

extern "C" fn duplicate(key: &Key, selection: c_int) -> Box<Key> {
    Box::new(Key {
        public: key.public.filter(|_| selection & SELECT_KEYPAIR != 0),
        secret: key
            .secret
            .as_ref()
            .filter(|_| selection & SELECT_PRIVATE != 0)
            .cloned(),
        ..*key
    })
}
