//! The words that the book prints of its own accord, by language.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::site::Site;

/// `#` stands for a number or a name.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Words {
    pub contents: &'static str,
    pub part: &'static str,
    pub chapter: &'static str,
    pub index: &'static str,
    /// The title over the pages that the sidebar does not show.
    pub further_pages: &'static str,
    pub version: &'static str,
    pub commit: &'static str,
    /// What follows a link in a book for print.
    pub page: &'static str,
    /// What stands over the later columns of a table that is split.
    pub continued: &'static str,
}

/// The fields of [`Words`] in order, by language. English is first.
#[rustfmt::skip]
const TABLE: [(&str, [&str; 9]); 14] = [
    ("en", ["Contents", "Part #", "Chapter #", "Index", "Further pages", "Version #", "Built from commit #.", "(p. #)", "Continued"]),
    ("ar", ["المحتويات", "الجزء #", "الفصل #", "الفهرس", "صفحات أخرى", "الإصدار #", "بُني من الإيداع #.", "(ص #)", "تابع"]),
    ("de", ["Inhalt", "Teil #", "Kapitel #", "Register", "Weitere Seiten", "Version #", "Erstellt aus Commit #.", "(S. #)", "Fortsetzung"]),
    ("es", ["Índice", "Parte #", "Capítulo #", "Índice alfabético", "Otras páginas", "Versión #", "Generado a partir del commit #.", "(pág. #)", "Continuación"]),
    ("fa", ["فهرست مطالب", "بخش #", "فصل #", "نمایه", "صفحه‌های دیگر", "نسخهٔ #", "ساخته‌شده از کامیت #.", "(ص #)", "ادامه"]),
    ("fr", ["Table des matières", "Partie #", "Chapitre #", "Index", "Autres pages", "Version #", "Généré à partir du commit #.", "(p. #)", "Suite"]),
    ("he", ["תוכן העניינים", "חלק #", "פרק #", "מפתח", "דפים נוספים", "גרסה #", "נבנה מהקומיט #.", "(עמ׳ #)", "המשך"]),
    ("it", ["Indice", "Parte #", "Capitolo #", "Indice analitico", "Altre pagine", "Versione #", "Generato dal commit #.", "(p. #)", "Continua"]),
    ("ja", ["目次", "第#部", "第#章", "索引", "その他のページ", "バージョン #", "コミット # から作成。", "（#ページ）", "続き"]),
    ("ko", ["목차", "제#부", "제#장", "찾아보기", "그 밖의 페이지", "버전 #", "커밋 #에서 생성.", "(#쪽)", "계속"]),
    ("pt", ["Sumário", "Parte #", "Capítulo #", "Índice remissivo", "Outras páginas", "Versão #", "Gerado a partir do commit #.", "(p. #)", "Continuação"]),
    ("ru", ["Содержание", "Часть #", "Глава #", "Указатель", "Другие страницы", "Версия #", "Собрано из коммита #.", "(с. #)", "Продолжение"]),
    ("zh", ["目录", "第#部分", "第#章", "索引", "其他页面", "版本 #", "基于提交 # 构建。", "（第#页）", "续表"]),
    ("zh-hant", ["目錄", "第#部分", "第#章", "索引", "其他頁面", "版本 #", "基於提交 # 建置。", "（第#頁）", "續表"]),
];

impl Words {
    /// Those of a language such as `de-AT`, or else the English ones.
    pub fn of(language: &str) -> Self {
        let language = written_language(language);
        let (_, row) = *TABLE.iter().find(|(code, _)| *code == language).unwrap_or(&TABLE[0]);
        let [contents, part, chapter, index, further_pages, version, commit, page, continued] = row;
        Self { contents, part, chapter, index, further_pages, version, commit, page, continued }
    }
}

/// The language of a site's book. One that is left at English, but whose titles are mostly Chinese,
/// Japanese or Korean, is in that language.
pub fn language(site: &Site) -> &str {
    let titles =
        || (0..site.pages().len()).map(|page| site.title(page)).filter(|title| !title.is_ascii());
    let count = |letters: RangeInclusive<char>| {
        titles().filter(|title| title.contains(|c| letters.contains(&c))).count()
    };
    let is_most = |count: usize| count * 2 > site.pages().len();
    match &*site.settings.language {
        "en" if is_most(count('\u{AC00}'..='\u{D7AF}')) => "ko",
        "en" if is_most(count('\u{3040}'..='\u{9FFF}')) => {
            if count('\u{3040}'..='\u{30FF}') > 0 {
                "ja"
            } else {
                "zh"
            }
        }
        language => language,
    }
}

/// The first part of a language tag in lower case, or `zh-hant` for traditional Chinese.
pub fn written_language(tag: &str) -> String {
    let tag = tag.to_ascii_lowercase();
    let mut parts = tag.split(['-', '_']);
    let language = parts.next().unwrap_or_default();
    let is_traditional =
        parts.next().is_some_and(|part| matches!(part, "hant" | "tw" | "hk" | "mo"));
    if language == "zh" && is_traditional { "zh-hant" } else { language }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_chooses_its_language_and_script() {
        let contents =
            ["de-AT", "zh_CN", "zh-TW", "zh-Hans-HK", "xx"].map(|tag| Words::of(tag).contents);
        assert_eq!(contents, ["Inhalt", "目录", "目錄", "目录", "Contents"]);
    }

    #[test]
    fn each_language_has_the_blanks_of_english() {
        let blanks = |row: [&str; 9]| row.map(|word| word.matches('#').count());
        for (language, row) in TABLE {
            assert_eq!(blanks(row), blanks(TABLE[0].1), "{language}");
        }
    }
}
