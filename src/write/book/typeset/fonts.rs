//! Finds the machine's fonts, and chooses among them for scripts that the built-in ones lack.
//!
//! Left to itself, Typst takes any font that has a character, even one without bold, or the
//! monospaced font of the code.

use foldhash::HashSet;
use typst::text::{FontBook, FontFlags, FontInfo, FontWeight};
use typst_kit::fonts::{self, FontStore};

use crate::base::diagnostic::Problem;
use crate::write::book::language::{Writing, is_among};

/// A book with fewer characters of a script only quotes it, and any font will do.
const SUBSTANTIAL: usize = 50;

/// A script that needs a font of its own.
struct WritingSystem {
    name: &'static str,
    sample: char,
    /// Families, the best first.
    serif: &'static [&'static str],
    sans: &'static [&'static str],
}

const SIMPLIFIED: WritingSystem = WritingSystem {
    name: "Chinese",
    sample: '这',
    serif: &["Noto Serif CJK SC", "Noto Serif SC", "Source Han Serif SC", "Songti SC"],
    sans: &[
        "Noto Sans CJK SC",
        "Noto Sans SC",
        "Source Han Sans SC",
        "PingFang SC",
        "Microsoft YaHei",
    ],
};
const TRADITIONAL: WritingSystem = WritingSystem {
    name: "Chinese",
    sample: '這',
    serif: &["Noto Serif CJK TC", "Noto Serif TC", "Source Han Serif TC", "Songti TC"],
    sans: &[
        "Noto Sans CJK TC",
        "Noto Sans TC",
        "Source Han Sans TC",
        "PingFang TC",
        "Microsoft JhengHei",
    ],
};
const JAPANESE: WritingSystem = WritingSystem {
    name: "Japanese",
    sample: 'あ',
    serif: &[
        "Noto Serif CJK JP",
        "Noto Serif JP",
        "Source Han Serif",
        "Hiragino Mincho ProN",
        "Yu Mincho",
    ],
    sans: &[
        "Noto Sans CJK JP",
        "Noto Sans JP",
        "Source Han Sans",
        "Hiragino Sans",
        "Yu Gothic",
        "Meiryo",
    ],
};
const KOREAN: WritingSystem = WritingSystem {
    name: "Korean",
    sample: '한',
    serif: &["Noto Serif CJK KR", "Noto Serif KR", "Source Han Serif K", "NanumMyeongjo"],
    sans: &[
        "Noto Sans CJK KR",
        "Noto Sans KR",
        "Source Han Sans K",
        "Apple SD Gothic Neo",
        "Malgun Gothic",
    ],
};
const ARABIC: WritingSystem = WritingSystem {
    name: "Arabic script",
    sample: 'ب',
    serif: &["Noto Naskh Arabic", "Amiri", "Scheherazade New", "Geeza Pro", "Times New Roman"],
    sans: &["Noto Sans Arabic", "Vazirmatn", "Segoe UI", "Tahoma", "DejaVu Sans"],
};

/// How many letters of each script a book has.
#[derive(Default)]
pub struct Letters {
    ascii: usize,
    han: usize,
    kana: usize,
    hangul: usize,
    arabic: usize,
}

impl Letters {
    pub fn count(&mut self, text: &str) {
        if text.is_ascii() {
            self.ascii += text.len();
            return;
        }
        for c in text.chars() {
            match Writing::of(c) {
                Some(Writing::Arabic) => self.arabic += 1,
                Some(Writing::Kana) => self.kana += 1,
                Some(Writing::Han) => self.han += 1,
                Some(Writing::Hangul) => self.hangul += 1,
                None => self.ascii += usize::from(c.is_ascii()),
            }
        }
    }
}

/// The fonts for a book's other scripts.
#[derive(Default)]
pub struct ScriptFonts {
    /// Families for running text.
    pub serif: Vec<String>,
    /// Families for code, and for emphasis, since these scripts have no italics.
    pub sans: Vec<String>,
    /// `cjk` or `arabic`, if most of the prose is in that script.
    pub main_script: Option<&'static str>,
    pub problems: Vec<Problem>,
}

impl ScriptFonts {
    /// `preferred` are the families that the site names, which come before these.
    pub fn choose(
        book: &FontBook,
        letters: &Letters,
        language: &str,
        preferred: &[String],
    ) -> Self {
        let Letters { ascii, han, kana, hangul, arabic } = *letters;
        let cjk = han + kana + hangul;
        let named =
            [("zh-hant", &TRADITIONAL), ("zh", &SIMPLIFIED), ("ja", &JAPANESE), ("ko", &KOREAN)];
        let named = named.into_iter().find(|(tag, _)| is_among(language, tag));
        // The same character has different shapes in each of these, and the first font decides.
        let first = match named {
            Some((_, system)) => system,
            _ if hangul > han + kana => &KOREAN,
            _ if kana * 10 > han => &JAPANESE,
            _ => &SIMPLIFIED,
        };
        let mut chosen = Self::default();
        let others = [(&JAPANESE, kana), (&KOREAN, hangul), (&ARABIC, arabic)];
        let others = others.into_iter().filter(|(system, _)| system.name != first.name);
        for (system, count) in [(first, cjk)].into_iter().chain(others) {
            let is_covered =
                chosen.serif.iter().any(|family| has_bold(book, family, system.sample));
            if count > 0 && !is_covered {
                chosen.add(book, system, count >= SUBSTANTIAL, preferred);
            }
        }
        // Code and markup are in ASCII whatever the language of the prose.
        let is_main = |count: usize, languages: &str| {
            count > 0 && is_among(language, languages) || count * 4 > ascii
        };
        chosen.main_script = (is_main(cjk, "ja ko zh").then_some("cjk")).or(is_main(
            arabic,
            "ar ckb fa ps sd ug ur",
        )
        .then_some("arabic"));
        chosen
    }

    fn add(
        &mut self,
        book: &FontBook,
        system: &WritingSystem,
        is_substantial: bool,
        preferred: &[String],
    ) {
        let serves = |family: &&str| has_bold(book, family, system.sample);
        let sans = system.sans.iter().copied().find(serves);
        let any = || book.families().map(|(family, _)| family).find(serves);
        let serif = system.serif.iter().copied().find(serves).or(sans).or_else(any);
        self.serif.extend(serif.map(Into::into));
        self.sans.extend(sans.or(serif).map(Into::into));

        let has_sample = |family: &&String| faces(book, family, system.sample).next().is_some();
        let message = match preferred.iter().find(has_sample) {
            Some(family) if serves(&family.as_str()) => return,
            Some(family) => format!("the font `{family}` has no bold for {}", system.name),
            None if serif.is_some() => return,
            None => format!("no font for the PDF has {} in both regular and bold", system.name),
        };
        let hint = format!("install `{}`, and use `--force`", system.serif[0]);
        self.problems.extend(is_substantial.then(|| Problem::warning(0, message, hint)));
    }
}

/// The fonts of a family that have a character.
fn faces<'a>(book: &'a FontBook, family: &str, c: char) -> impl Iterator<Item = &'a FontInfo> {
    let faces: Vec<_> = book.select_family(&family.to_lowercase()).collect();
    let faces = faces.into_iter().filter_map(|index| book.info(index));
    faces.filter(move |face| face.coverage.contains(c.into()))
}

/// Whether a family can set prose with `c` in it, in regular and in bold.
fn has_bold(book: &FontBook, family: &str, c: char) -> bool {
    let is_bold = |face: &FontInfo| face.variant.weight >= FontWeight::SEMIBOLD;
    let has = |bold: bool| {
        faces(book, family, c)
            .any(|face| is_bold(face) == bold || face.flags.contains(FontFlags::VARIABLE))
    };
    !family.contains("Mono") && has(false) && has(true)
}

/// Typst's own fonts, and then the other families of this machine in a fixed order.
pub fn installed() -> FontStore {
    let mut store = FontStore::new();
    store.extend(fonts::embedded());
    let own: HashSet<_> = store.book().families().map(|(family, _)| family.to_owned()).collect();
    let mut system: Vec<_> =
        fonts::system().filter(|(_, info)| !own.contains(&info.family)).collect();
    system.sort_by(|(a, _), (b, _)| (&a.path, a.index).cmp(&(&b.path, b.index)));
    store.extend(system);
    store
}

#[cfg(test)]
mod tests {
    use typst::text::Coverage;

    use super::*;

    /// The choice on a machine whose fonts are `faces`, each with all of the sample characters.
    fn chosen(faces: &[(&str, u16)], text: &str, language: &str) -> ScriptFonts {
        let (_, model) = fonts::embedded().next().unwrap();
        let book = FontBook::from_infos(faces.iter().map(|&(family, weight)| {
            let coverage = Coverage::from_vec("这這あ한ب".chars().map(u32::from).collect());
            let mut face = FontInfo { family: family.into(), coverage, ..model.clone() };
            face.variant.weight = FontWeight::from_number(weight);
            face
        }));
        let mut letters = Letters::default();
        letters.count(&text.repeat(SUBSTANTIAL));
        ScriptFonts::choose(&book, &letters, language, &[])
    }

    #[test]
    fn the_language_or_else_the_text_chooses_the_shapes() {
        let [chinese, japanese] = ["Noto Serif CJK SC", "Noto Serif CJK JP"];
        let faces = [(chinese, 400), (chinese, 700), (japanese, 400), (japanese, 700)];
        for (text, language, family) in
            [("窑", "en", chinese), ("窯の", "en", japanese), ("窯", "ja", japanese)]
        {
            let fonts = chosen(&faces, text, language);
            assert_eq!((fonts.serif, fonts.main_script), (vec![family.to_owned()], Some("cjk")));
            assert_eq!(fonts.problems, []);
        }
    }

    #[test]
    fn a_family_with_bold_is_preferred_to_a_known_one_without() {
        let faces = [("Noto Serif CJK SC", 400), ("Other", 400), ("Other", 700)];
        assert_eq!(chosen(&faces, "窑", "zh").serif, ["Other"]);
    }

    #[test]
    fn a_script_without_a_fit_font_names_the_one_to_install() {
        let faces = [("Thin", 400), ("DejaVu Sans Mono", 400), ("DejaVu Sans Mono", 700)];
        for (text, family) in [("の", "Noto Serif CJK JP"), ("کوره", "Noto Naskh Arabic")] {
            let [problem] = &chosen(&faces, text, "en").problems[..] else { panic!("{text}") };
            assert!(problem.hint.contains(family), "{problem:?}");
        }
    }
}
