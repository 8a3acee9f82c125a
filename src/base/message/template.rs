//! The places in a sentence: `{name}` and `{count|one|many}`. A doubled brace stands for a brace.

pub enum Piece<'a> {
    Words(&'a str),
    Value(&'a str),
    Plural { count: &'a str, one: &'a str, many: &'a str },
}

pub fn pieces(mut sentence: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some(start) = sentence.find(['{', '}']) {
        let (words, rest) = sentence.split_at(start);
        pieces.push(Piece::Words(words));
        if rest.starts_with("{{") || rest.starts_with("}}") {
            pieces.push(Piece::Words(&rest[..1]));
            sentence = &rest[2..];
            continue;
        }
        let (place, after) = rest[1..].split_once('}').unwrap_or((&rest[1..], ""));
        pieces.push(match place.split('|').collect::<Vec<_>>()[..] {
            [count, one, many] => Piece::Plural { count, one, many },
            _ => Piece::Value(place),
        });
        sentence = after;
    }
    pieces.push(Piece::Words(sentence));
    pieces
}

/// Runs in the compiler, and stops the build unless the places and the names are the same.
pub const fn check_places(sentence: &str, names: &[&str]) {
    let mut rest = sentence.as_bytes();
    let mut used = 0_u32;
    loop {
        rest = match rest {
            [] => break,
            [b'{', b'{', after @ ..] => after,
            [b'{', place @ ..] => {
                let mut index = 0;
                while index < names.len() && !starts_with_name(place, names[index].as_bytes()) {
                    index += 1;
                }
                assert!(index < names.len(), "a place in this message has no value");
                used |= 1 << index;
                place
            }
            [_, after @ ..] => after,
        };
    }
    assert!(used.count_ones() as usize == names.len(), "a value of this message has no place");
}

const fn starts_with_name(place: &[u8], name: &[u8]) -> bool {
    match (place, name) {
        ([b'}' | b'|', ..], []) => true,
        ([a, place @ ..], [b, name @ ..]) => *a == *b && starts_with_name(place, name),
        _ => false,
    }
}
