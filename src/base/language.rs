//! What follows from a language tag such as `pt-BR`.

/// Each language's name in that language, by its tag in lower case.
const NAMES: &str = "af Afrikaans|am አማርኛ|ar العربية|az Azərbaycanca|be Беларуская|bg Български|\
    bn বাংলা|bs Bosanski|ca Català|ckb کوردی|cs Čeština|cy Cymraeg|da Dansk|de Deutsch|el Ελληνικά|\
    en English|en-gb English (UK)|en-us English (US)|eo Esperanto|es Español|et Eesti|eu Euskara|\
    fa فارسی|fi Suomi|fil Filipino|fr Français|fr-ca Français (Canada)|ga Gaeilge|gl Galego|\
    gu ગુજરાતી|he עברית|hi हिन्दी|hr Hrvatski|hu Magyar|hy Հայերեն|id Bahasa Indonesia|is Íslenska|\
    it Italiano|ja 日本語|ka ქართული|kk Қазақша|km ខ្មែរ|kn ಕನ್ನಡ|ko 한국어|lt Lietuvių|lv Latviešu|\
    mk Македонски|ml മലയാളം|mn Монгол|mr मराठी|ms Bahasa Melayu|my မြန်မာ|nb Norsk bokmål|ne नेपाली|\
    nl Nederlands|nn Norsk nynorsk|no Norsk|pa ਪੰਜਾਬੀ|pl Polski|ps پښتو|pt Português|\
    pt-br Português (Brasil)|pt-pt Português (Portugal)|ro Română|ru Русский|si සිංහල|sk Slovenčina|\
    sl Slovenščina|sq Shqip|sr Српски|sv Svenska|sw Kiswahili|ta தமிழ்|te తెలుగు|th ไทย|tr Türkçe|\
    uk Українська|ur اردو|uz Oʻzbekcha|vi Tiếng Việt|zh 中文|zh-cn 简体中文|zh-hans 简体中文|\
    zh-hant 繁體中文|zh-hk 繁體中文（香港）";

/// The tags that can stand in for this one, in lower case, from itself to the most general.
pub fn fallbacks(tag: &str) -> Vec<String> {
    /// No real tag has more, and each would cost a copy of those before it.
    const MOST_PARTS: usize = 8;

    let tag = tag.trim().to_ascii_lowercase().replace('_', "-");
    let ends = tag.match_indices('-').map(|(end, _)| end).take(MOST_PARTS).chain([tag.len()]);
    let mut tags: Vec<_> = ends.map(|end| tag[..end].to_owned()).collect();
    tags.reverse();
    // These regions write traditional characters, and a bare `zh` stands for the simplified ones.
    if tags.iter().any(|tag| matches!(&**tag, "zh-tw" | "zh-hk" | "zh-mo")) {
        tags.insert(tags.len() - 1, "zh-hant".into());
    }
    tags
}

/// What speakers call their language, such as "Deutsch" for `de-AT`.
pub fn native_name(tag: &str) -> Option<&'static str> {
    let name =
        |tag: &String| NAMES.split('|').find_map(|row| row.strip_prefix(&**tag)?.strip_prefix(' '));
    fallbacks(tag).iter().find_map(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_falls_back_to_its_script_and_its_language() {
        assert_eq!(fallbacks("pt_BR"), ["pt-br", "pt"]);
        assert_eq!(fallbacks("zh-TW"), ["zh-tw", "zh-hant", "zh"]);
        assert_eq!(fallbacks("zh-Hans-HK"), ["zh-hans-hk", "zh-hans", "zh"]);
        assert_eq!(fallbacks(&"_".repeat(60_000)).len(), 9);
        let names = ["de-AT", "zh-TW", "xx", ""].map(native_name);
        assert_eq!(names, [Some("Deutsch"), Some("繁體中文"), None, None]);
    }
}
