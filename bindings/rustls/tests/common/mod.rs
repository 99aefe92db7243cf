use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use rcgen::{Certificate, SignatureAlgorithm};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection};

/// A root, and a certificate from it for `localhost`.
pub struct Identity {
    pub root: Certificate,
    pub leaf: Certificate,
    pub key: KeyPair,
}

impl Identity {
    pub fn new(algorithm: &'static SignatureAlgorithm) -> Self {
        let [root_key, key] = [(); 2].map(|()| KeyPair::generate_for(algorithm).unwrap());
        let mut root = CertificateParams::default();
        root.distinguished_name.push(DnType::CommonName, "root");
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let leaf = CertificateParams::new(["localhost".into()]).unwrap();
        let issuer = Issuer::from_params(&root, &root_key);
        Self {
            leaf: leaf.signed_by(&key, &issuer).unwrap(),
            root: root.self_signed(&root_key).unwrap(),
            key,
        }
    }

    pub fn client(&self, provider: CryptoProvider) -> ClientConnection {
        let mut roots = RootCertStore::empty();
        roots.add(self.root.der().clone()).unwrap();
        let config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap()
    }

    pub fn server(&self, provider: CryptoProvider) -> ServerConnection {
        let key = PrivateKeyDer::Pkcs8(self.key.serialize_der().into());
        let config = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![self.leaf.der().clone()], key)
            .unwrap();
        ServerConnection::new(config.into()).unwrap()
    }
}
