//! Where new secrets come from.

use crate::Error;
use rand_core::TryCryptoRng;
use zeroize::Zeroizing;

#[cfg(feature = "getrandom")]
pub(crate) fn from_system() -> Result<Zeroizing<[u8; 32]>, Error> {
    let mut secret = Zeroizing::new([0; 32]);
    getrandom::fill(&mut *secret).map_err(|_| Error::RandomSource)?;
    Ok(secret)
}

pub(crate) fn from_rng<R: TryCryptoRng + ?Sized>(
    rng: &mut R,
) -> Result<Zeroizing<[u8; 32]>, Error> {
    let mut secret = Zeroizing::new([0; 32]);
    rng.try_fill_bytes(&mut *secret)
        .map_err(|_| Error::RandomSource)?;
    Ok(secret)
}
