use super::*;

/// The formulas of one page, each as its MathML or its messages.
fn page(definitions: &Definitions, display: bool, sources: &[&str]) -> Vec<Result<String, String>> {
    let sources =
        sources.iter().zip(0..).map(|(&tex, offset)| Maths { tex: tex.into(), display, offset });
    let sources: Vec<_> = sources.collect();
    let root = Element::new("p", 0).holding(sources.iter().cloned().map(Node::Maths));
    let mut formulas = Formulas::new(&root, definitions);
    let written = sources.iter().map(|maths| {
        let (formula, mut out) = (formulas.take(maths)?, String::new());
        (if display { mathml::display } else { mathml::inline })(&formula, &mut out);
        if formula.warnings.is_empty() { Ok(out) } else { Err(formula.warnings.join("\n")) }
    });
    written.collect()
}

fn inline(tex: &str) -> Result<String, String> {
    page(&Definitions::default(), false, &[tex]).remove(0)
}

fn display(tex: &str) -> String {
    page(&Definitions::default(), true, &[tex]).remove(0).unwrap()
}

fn body(tex: &str) -> String {
    inline(tex).unwrap().replace("<math>", "").replace("</math>", "")
}

/// What a reader sees, with a bar after each cell and a slash after each row.
fn text(mathml: &str) -> String {
    let marked = mathml.replace("</mtd>", "|").replace("</mtr>", "/");
    marked.split('<').map(|tag| tag.split_once('>').map_or(tag, |(_, text)| text)).collect()
}

#[test]
fn a_function_takes_its_own_script_and_spaces() {
    let thin = r#"<mspace width="0.167em"></mspace>"#;
    let sine = "<msup><mi>sin</mi><mn>2</mn></msup>";
    assert_eq!(body(r"2\sin^2 x"), format!("<mn>2</mn>{thin}{sine}{thin}<mi>x</mi>"));
    assert!(body(r"O(n \log_2 n)").contains("<msub><mi>log</mi><mn>2</mn></msub>"));
    assert!(body(r"\gamma \max_{a} Q").contains("<msub><mi>max</mi><mi>a</mi></msub>"));
    assert!(display(r"\gamma \max_{a} Q").contains("<munder><mi>max</mi><mi>a</mi></munder>"));
}

#[test]
fn an_operator_without_an_operand_is_a_sign() {
    assert_eq!(body("a+3.14"), "<mi>a</mi><mo>+</mo><mn>3.14</mn>");
    assert!(body("a=-b").contains(r#"<mo lspace="0" rspace="0">−</mo><mi>b</mi>"#));
    assert!(body("x_{i+1}").contains(r#"<mo lspace="0" rspace="0">+</mo>"#));
    assert_eq!(body(r"a \not= b"), body(r"a \ne b"));
}

#[test]
fn lines_and_boxes_cover_their_whole_argument() {
    for (command, class) in [
        ("overline", "overline"),
        ("underline", "underline"),
        ("cancel", "strike rising"),
        ("boxed", "frame"),
    ] {
        let mathml = body(&format!(r"\{command}{{ab}}"));
        assert!(mathml.starts_with(&format!("<mrow class=\"{class}\">")), "{mathml}");
        assert!(mathml.contains("<mi>a</mi><mi>b</mi>") && mathml.ends_with("</mrow>"));
    }
}

#[test]
fn fonts_are_characters() {
    let fonts =
        r"\mathbb{RA1} \mathcal{BO} \mathbf{x\Gamma\alpha} \boldsymbol{\alpha\phi2} \mathit{h}";
    assert_eq!(text(&body(fonts)), "ℝ𝔸𝟙ℬ𝒪𝐱𝚪α𝜶𝝓𝟐ℎ");
    assert_eq!(text(&body(r"\mathsf{Az9} \mathtt{a} \mathfrak{gZ}")), "𝖠𝗓𝟫𝚊𝔤ℨ");
    assert_eq!(body(r"\mathrm d"), r#"<mi mathvariant="normal">d</mi>"#);
    assert_eq!(body(r"\textbf{\texttt{caf\'e--}}"), r#"<mtext class="mono bold">café--</mtext>"#);
}

#[test]
fn arrays_keep_their_cells_gaps_and_rules() {
    let pairs = display(r"\begin{aligned} a &= 1 & b &= 2 \end{aligned}");
    assert_eq!(text(&pairs), "a|=1|b|=2|/");
    assert_eq!(pairs.matches("padding:0 0 0 1em").count(), 1, "{pairs}");

    let nested = display(r"\begin{aligned} y &= \begin{cases} 1 & x \end{cases} \end{aligned}");
    assert_eq!(text(&nested), "y|={1|x|/|/");
    assert!(nested.contains("padding:0 1em 0 0"), "{nested}");

    assert_eq!(text(&display(r"\begin{array}{cc} a & b & \\ c & d \end{array}")), "a|b||/c|d||/");
    let ruled = display(r"\begin{array}{|l:r||} \hline a & b \end{array}");
    assert!(ruled.contains(r#""left" style="border-top:1px solid;border-left:1px solid""#));
    assert!(ruled.contains("border-left:1px dashed;border-right:4px double"), "{ruled}");

    assert_eq!(text(&display(r"a &= 1 \\ b &= 2")), "a|=1|/b|=2|/");
    assert_eq!(text(&display(r"a \\ b")), "a|/b|/");
    assert_eq!(inline(r"a \\ b").unwrap().matches("<br>").count(), 1);
}

#[test]
fn a_negative_gap_draws_the_next_row_up() {
    let matrix = display(r"\begin{matrix} a & b \\[-0.5em] c & d \\[-0.5em] \hline e \end{matrix}");
    let raised = matrix.split("<mtr>").skip(1).map(|row| row.matches("margin-top:-0.5em").count());
    assert_eq!(Vec::from_iter(raised), [0, 2, 0], "{matrix}");
}

#[test]
fn equations_are_numbered_and_referred_to() {
    let sources = [
        r"\eqref{late} \ref{own}",
        r"\begin{equation} q = mc \label{heat} \end{equation}",
        r"\begin{align} a \nonumber \\ b \tag{*} \label{own} \\ c \label{late} \end{align}",
        r"\begin{equation*} d \end{equation*}",
        r"\eqref{heat}",
    ];
    let texts: Vec<_> = page(&Definitions::default(), true, &sources);
    let texts: Vec<_> = texts.into_iter().map(|mathml| text(&mathml.unwrap())).collect();
    assert_eq!(texts, ["(2)*", "|q=mc|(1)|/", "|a||/|b|(*)|/|c|(2)|/", "d|/", "(1)"]);

    let left = Definitions { has_numbers_left: true, ..Definitions::default() };
    assert_eq!(text(&page(&left, true, &[r"a \tag{7}"]).remove(0).unwrap()), "(7)|a||/");
}

#[test]
fn what_cannot_be_shown_is_reported() {
    for (tex, message) in [
        (r"\eqref{lost}", "no numbered equation on this page has the label `lost`"),
        (r"\begin{gather} a \label{x} \\ b \label{x} \end{gather}", "`x` is already taken"),
        (r"\href{https://example.org}{a}", "cannot be followed"),
        (r"\frac{a}{\oven b}", r"unknown command `\oven`"),
        (r"\newcommand{\a}[x]{}", "a number of arguments"),
        (r"\def\a#1{#1} \a", "does not have the arguments"),
    ] {
        assert!(inline(tex).unwrap_err().contains(message), "{tex}: {:?}", inline(tex));
    }
    for tex in [r"\frac{a", "}", r"\begin{kiln}", "x_1_2", r"\def", "\\", r"\color{#aééb}"] {
        let message = inline(tex).unwrap_err();
        assert!(message.len() < 100 && !message.contains('\n'), "{message}");
    }
}

#[test]
fn text_stays_text() {
    assert_eq!(body("a<b>c"), "<mi>a</mi><mo>&lt;</mo><mi>b</mi><mo>&gt;</mo><mi>c</mi>");
    assert_eq!(body(r"\text{</math>\&}"), "<mtext>&lt;/math&gt;&amp;</mtext>");
    assert!(!body(r"\operatorname{<b x=1>}").contains("<b"));
    assert!(inline(r#"\color{red" onclick="x}a"#).is_err());
}

#[test]
fn macros_expand() {
    for (with, without) in [
        (r"\newcommand{\sq}[1]{#1^2}\sq{x}", "x^2"),
        (r"\newcommand\pow[2][2]{#2^#1}\pow x \pow[3]y", "x^2 y^3"),
        (r"\newcommand{sq}{x^2}\sq", "x^2"),
        (r"\def\twice#1{#1#1}\twice\alpha b % note", r"\alpha\alpha b"),
        (r"\def\pair(#1,#2){#2-#1}\pair(ab,c)", "c-ab"),
        (r"\def\a#1{\def\b##1{#1##1}}\a x \b y", "xy"),
        (r"{\def\a{x}\gdef\b{y}}\providecommand\a{z}\providecommand\b{z}\a\b", "zy"),
        (r"\let\a=\alpha \let\old\beta \def\beta{\old'}\a\beta", r"\alpha\beta'"),
        (r"\DeclareMathOperator{\tr}{tr}\tr A", r"\operatorname{tr}A"),
        (r"{a \over {b}} + {n \choose k}", r"{\frac{a}{{b}}} + {\binom{n}{k}}"),
        (r"x \in \Q \label{a}\nonumber\message{hello}", r"x \in \mathbb{Q}"),
    ] {
        assert_eq!(body(with), body(without), "{with}");
    }
}

#[test]
fn a_macro_serves_the_rest_of_its_page_within_a_budget() {
    let definition = format!(r"\def\a{{\def\unused{{{}}}y}}", "x".repeat(30_000));
    let mut sources = vec![r"\a"; 40];
    sources[0] = &definition;
    let formulas = page(&Definitions::default(), false, &sources);
    assert_eq!(formulas[1].as_deref(), Ok("<math><mi>y</mi></math>"));
    assert!(formulas[39].as_ref().unwrap_err().contains("this page's maths"));
}

#[test]
fn endless_formulas_are_refused() {
    for tex in [
        r"\def\a{\a}\a".into(),
        r"\def\a#1{\a{#1#1}}\a x".into(),
        r"\newcommand\a[1]{\a{#1#1}}\a x".into(),
        r#"\char"FFFFFFFFFFFFFFFFFF"#.into(),
        format!("{}x{}", "{".repeat(200), "}".repeat(200)),
        r"\sqrt".repeat(2000) + " x",
        r"\dots".repeat(6000),
        r"\long".repeat(6000),
        r"\color{red}".repeat(2000),
        "x".repeat(100_000),
    ] {
        assert!(inline(&tex).is_err(), "{tex:.40}");
    }
    let mut doubling = Definitions::default();
    doubling.define(r"\a", r"\a{#1#1}");
    assert!(page(&doubling, false, &[r"\a x"]).remove(0).unwrap_err().contains("tokens"));
}

#[test]
fn a_long_formula_can_break_after_its_operators() {
    let sum = ["abc"; 20].join("+");
    let pieces = inline(&sum).unwrap();
    assert!(pieces.matches("<wbr>").count() > 2);
    assert!(pieces.split("<wbr>").skip(1).all(|piece| piece.starts_with("<math><mi>a</mi>")));
    assert_eq!(text(&pieces), sum);
    assert!(inline(&format!("{{{sum}}}")).unwrap().starts_with("<span class=\"maths-long\""));
}

#[test]
fn a_mark_in_text_needs_no_backslash() {
    assert_eq!(body(r"\text{cone_heat}_i + x_2"), body(r"\text{cone\_heat}_i + x_2"));
    assert_eq!(body(r"\textsf{ho_} + \text{80%}"), body(r"\textsf{ho\_} + \text{80\%}"));
    assert_eq!(body(r"\text{# kilns}"), body(r"\text{\# kilns}"));
}
