// What users rely on, and a signature does not show.

pin!("storage is a vector unless named", fn f<K, C>(
    x: (PublicKey<K>, SecretKey<K>, Ciphertext<K>, PreparedKey<K>, PreparedPublicKey<K>),
    y: (cfs::VerifyingKey<C>, cfs::SigningKey<C>, mceliece::Encapsulation<K>),
) {
    type V = Vec<u8>;
    let _: (PublicKey<K, V>, SecretKey<K, V>, Ciphertext<K, V>, PreparedKey<K, V>, PreparedPublicKey<K, V>) = x;
    let _: (cfs::VerifyingKey<C, V>, cfs::SigningKey<C, V>, mceliece::Encapsulation<K, V>) = y;
});

pin!("users implement SecretStorage", fn f() {
    struct Locked;
    impl AsRef<[u8]> for Locked {
        fn as_ref(&self) -> &[u8] { &[] }
    }
    impl SecretStorage for Locked {
        fn wipe(&mut self) {}
    }
});

pin!("lengths that size users' arrays", const C: (
    [(); 32], [(); 16], [(); 65_536], [(); 65_552],
) = (
    [(); SharedSecret::BYTES], [(); stream::TAG_BYTES], [(); stream::CHUNK_BYTES], [(); stream::SEALED_CHUNK_BYTES],
););
