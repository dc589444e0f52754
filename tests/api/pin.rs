use codekem::*;

/// Compiles an item in a scope of its own. The label is for sorting, and for the reader.
macro_rules! pin {
    ($label:literal, $item:item) => {
        const _: () = {
            $item
        };
    };
}
