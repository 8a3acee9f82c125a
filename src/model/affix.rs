//! Cuts a file's name into what stays from test to test, and what varies: `in_07.txt` is `in_*.txt` around `07`.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::{Language, Pattern};
use crate::base::names::folded;

/// What a word says of the files that bear it. Of several words, the greatest counts: `test1.out` is an answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// There is no word, or only `txt`.
    Blank,
    Unknown,
    /// The word has other uses too.
    MaybeInput,
    Input,
    MaybeAnswer,
    /// An answer, or else what some program printed.
    Output,
    /// An answer, even beside an `Output`.
    Answer,
    /// A note, a log, or somebody's own output.
    NoTest,
}

#[rustfmt::skip]
const HINTS: [(Hint, &str); 6] = [
    (Hint::MaybeInput, "i q dat data test tests tst teste testy case cases testcase testcases question questions \
        query de be sis we ent ein"),
    (Hint::Input, "in inp input inputs indata infile stdin entrada entradas entree eingabe invoer intrare ul ulaz \
        ulazi vhod vstup vstupy wej wejscie bemenet sisend girdi masukan vao ввод вход"),
    (Hint::MaybeAnswer, "a o r an sol solution solutions key std pat rep val ki wy iz kq ra giai aus"),
    (Hint::Output, "ou out oup outp output outputs outdata outfile stdout res result results rez salida salidas \
        saida saidas saída sortie ausgabe uitvoer iesire izl izlaz izlazi izhod vystup vystupy wyj wyjscie wynik \
        kimenet valjund cikti keluaran ketqua вывод выход"),
    (Hint::Answer, "ans answer answers ok exp expect expected ref reference cor correct gold golden jury dapan \
        gabarito resposta respuesta ответ ответы"),
    (Hint::NoTest, "my me mine own user pupil student contestant actual got brute bf trau wa tmp temp old copy bak \
        backup log logs err error errors stderr debug diff desc hint hints note notes comment explanation statement \
        statements info cfg conf config args cmd gen points score time interaction readme makefile license"),
];
/// Files with these extensions hold no test, and nor do sources.
const OTHER_FILES: &str = "h hpp inc cs go js ts kt rb pl php hs ml scm lua sh bat cmd ps1 mk cmake exe com o obj \
    class jar dll so pyc pdb ppu dcu cbp layout depend dev iml md rst tex typ pdf doc docx odt rtf htm html css xls \
    xlsx ppt pptx png jpg jpeg gif bmp svg eps dot mp3 mp4 zip rar 7z gz tar tgz xz bz2 xml yml yaml toml ini json \
    md5 sha1 sha256 orig swp";
const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

static BY_WORD: LazyLock<HashMap<&str, Hint>> = LazyLock::new(|| {
    HINTS.iter().flat_map(|&(hint, words)| words.split(' ').map(move |word| (word, hint))).collect()
});

impl Hint {
    fn of_word(word: &str) -> Self {
        if word.is_empty() || word == "txt" {
            return Self::Blank;
        }
        BY_WORD.get(word).copied().unwrap_or(Self::Unknown)
    }

    fn of_extension(extension: &str) -> Self {
        if extension == "sol" { Self::Answer } else { Self::of_word(extension) }
    }

    /// Takes a folded name, such as that of a folder.
    pub fn of_name(name: &str) -> Self {
        words(name).map(|word| Self::of_word(&name[word])).max().unwrap_or(Self::Blank)
    }

    pub fn is_known(self) -> bool {
        self > Self::Unknown
    }
}

/// Counts the words that mark an answer as the jury's, as `ans` does and `out` does not.
pub fn answer_words(path: &str) -> usize {
    words(path).filter(|word| Hint::of_extension(&path[word.clone()]) == Hint::Answer).count()
}

/// How some inputs and their answers are named, as their folder has shown.
#[derive(Clone, PartialEq, Eq)]
pub struct InferredNaming {
    pub input: Affix,
    pub answer: Affix,
    /// The labels that need no number, or `None` for all. So `words.dat` is no test beside `1.dat`.
    pub unnumbered: Option<Vec<String>>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Affix {
    text: String,
    pub pattern: Pattern,
    /// The name of the files' folder, where inputs and answers lie apart.
    folder: Option<String>,
}

impl InferredNaming {
    pub fn is_input(&self, file: &Path) -> bool {
        self.fits(&self.input, file) && !self.is_answer(file)
    }

    pub fn is_answer(&self, file: &Path) -> bool {
        self.fits(&self.answer, file)
    }

    pub fn answer_of(&self, input: &Path) -> Option<PathBuf> {
        self.input.label_of(input)?;
        let answer = self.input.pattern.translate(input, &self.answer.pattern)?;
        match &self.answer.folder {
            Some(folder) => Some(input.parent()?.with_file_name(folder).join(answer.file_name()?)),
            None => Some(answer),
        }
    }

    fn fits(&self, affix: &Affix, file: &Path) -> bool {
        let Some(label) = affix.label_of(file) else { return false };
        label.contains(|digit: char| digit.is_ascii_digit())
            || self.unnumbered.as_ref().is_none_or(|labels| labels.contains(&label))
    }
}

impl Affix {
    pub fn new(text: &str, folder: Option<String>) -> Self {
        Self { text: text.into(), pattern: Pattern::of_name(text), folder }
    }

    /// The pattern alone would not do: `in*.txt` takes `in1.txt`, but not `index.txt`.
    fn label_of(&self, file: &Path) -> Option<String> {
        if !self.pattern.matches(file) {
            return None;
        }
        if let Some(folder) = &self.folder
            && folded(folder) != folded(file.parent()?.file_name()?)
        {
            return None;
        }
        let mut cuts = cuts(&folded(file.file_name()?)).into_iter();
        cuts.find(|cut| cut.affix == self.text).map(|cut| cut.label)
    }
}

/// One way to read a name.
pub struct Cut {
    /// What stays, as a pattern: at most one word of the name, and its extension.
    pub affix: String,
    /// What varies. A `*` stands where the word was, if that is in the middle.
    pub label: String,
    pub hint: Hint,
    /// The affix is no more than an extension.
    pub is_extension: bool,
}

/// Takes a folded name. Empty for a file that is surely neither an input nor an answer.
pub fn cuts(name: &str) -> Vec<Cut> {
    let end = name.rsplit_once('.').map_or("", |(_, end)| end);
    let is_other =
        Language::of(Path::new(name)).is_some() || OTHER_FILES.split(' ').any(|other| other == end);
    if is_other || name.contains(['*', '#', '?', '~']) {
        return Vec::new();
    }
    let has_extension = !end.is_empty() && end.chars().all(char::is_alphabetic);
    let (stem, extension) = name.split_at(name.len() - if has_extension { end.len() + 1 } else { 0 });
    let hint = Hint::of_extension(extension.trim_start_matches('.'));
    let mut cuts = Vec::new();
    // A bare `*.txt` must take neither `1_ans.txt` nor `readme.txt`.
    if hint != Hint::Blank || Hint::of_name(stem) < Hint::Output {
        cuts.push(Cut { affix: format!("*{extension}"), label: stem.into(), hint, is_extension: true });
    }
    for mut word in words(stem) {
        let text = &stem[word.clone()];
        // The letter of `1a` is part of a label.
        if text.len() == 1 && stem[..word.start].ends_with(|digit: char| digit.is_ascii_digit()) {
            continue;
        }
        // `addin.txt` goes with `addout.txt`, and `inputA` with `outputA`.
        if Hint::of_word(text) == Hint::Unknown
            && let Some(tail) = ["in", "out", "input", "output"].iter().find(|tail| text.ends_with(**tail))
        {
            word.start = word.end - tail.len();
        } else if let Some(head) = ["input", "output"].iter().find(|head| text.starts_with(**head))
            && text.len() == head.len() + 1
            && Hint::of_word(text) == Hint::Unknown
        {
            word.end -= 1;
        }
        // `expected_output` counts as one word.
        if let Some(start) =
            stem[..word.start].strip_suffix(SEPARATORS).and_then(|start| start.strip_suffix("expected"))
        {
            word.start = start.len();
        }
        let of_word = Hint::of_name(&stem[word.clone()]);
        if hint == Hint::Blank || hint.is_known() && of_word.is_known() {
            cuts.push(around(stem, word.clone(), extension, hint.max(of_word)));
        }
        if hint != Hint::Blank && of_word.is_known() {
            cuts.push(around(name, word, "", of_word));
        }
    }
    cuts.retain(|cut| cut.hint != Hint::NoTest && hint != Hint::NoTest);
    cuts
}

/// The separators next to the word stay with it.
fn around(text: &str, word: Range<usize>, extension: &str, hint: Hint) -> Cut {
    let before = text[..word.start].strip_suffix(SEPARATORS).unwrap_or(&text[..word.start]);
    let after = text[word.end..].strip_prefix(SEPARATORS).unwrap_or(&text[word.end..]);
    let star = |part: &str| if part.is_empty() { "" } else { "*" };
    let middle = &text[before.len()..text.len() - after.len()];
    let affix = [star(before), middle, star(after), extension].concat();
    let label = format!("{before}*{after}").trim_matches('*').to_owned();
    Cut { affix, label, hint, is_extension: false }
}

/// The places of the runs of letters.
fn words(name: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = name.split(|letter: char| !letter.is_alphabetic()).filter(|run| !run.is_empty());
    let mut end = 0;
    runs.map(move |run| {
        let start = end + name[end..].find(run).unwrap_or(0);
        end = start + run.len();
        start..end
    })
}
