//! A secret key's tables for multiplying by h₀ and h₁, made for one decapsulation or kept for many.
//!
//! A prepared key is those tables, then the secret key.

use codekem_core::SharedSecret;
use gf2m::{Arena, Block};

use super::level::Level;

impl Level {
    const fn table_bytes(&self) -> usize {
        self.code.prepared_words() * size_of::<Block>()
    }

    pub const fn prepared_key_bytes(&self) -> usize {
        self.table_bytes() + self.secret_key_bytes()
    }

    pub const fn prepare_room(&self) -> usize {
        Arena::room_for::<Block>(self.code.prepared_words()) + self.code.ring.room_for(2)
    }

    fn tables_of<'a>(&self, secret: &[u8], arena: &mut Arena<'a>) -> &'a [Block] {
        let tables = arena.take(self.code.prepared_words());
        self.code
            .prepare(self.code.ring.decode(self.fields(secret).sparse, &mut arena.scope()), tables);
        tables
    }

    pub fn prepare(&self, secret: &[u8], prepared: &mut [u8], mut arena: Arena<'_>) {
        let (tables, copy) = prepared.split_at_mut(self.table_bytes());
        tables.copy_from_slice(bytemuck::cast_slice(self.tables_of(secret, &mut arena)));
        copy.copy_from_slice(secret);
    }

    pub fn decapsulate(
        &self,
        secret: &[u8],
        ciphertext: &[u8],
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        self.decapsulate_with(self.tables_of(secret, &mut arena), secret, ciphertext, arena)
    }

    pub fn decapsulate_prepared(
        &self,
        prepared: &[u8],
        ciphertext: &[u8],
        arena: Arena<'_>,
    ) -> SharedSecret {
        let (tables, secret) = prepared.split_at(self.table_bytes());
        match bytemuck::try_cast_slice(tables) {
            Ok(tables) => self.decapsulate_with(tables, secret, ciphertext, arena),
            // The key has moved, and its tables have lost their alignment.
            Err(_) => self.decapsulate(secret, ciphertext, arena),
        }
    }
}
