//! Draws a Mermaid diagram as SVG.
//!
//! The same source gives the same bytes. The SVG has no script, loads nothing, and holds its
//! labels as SVG text, so that a browser and the book's typesetter can both show it. It is dark on
//! white, which is legible on any page, and the theme inverts it for a dark one.

/// Whether this build can draw.
pub const ENABLED: bool = cfg!(feature = "mermaid");

/// Why a diagram could not be drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The line of the diagram's source, from 1.
    pub line: Option<usize>,
    pub message: String,
}

/// Always fails: this build cannot draw.
#[cfg(not(feature = "mermaid"))]
pub fn svg(_source: &str, _id: &str) -> Result<String, Fault> {
    Err(Fault { line: None, message: "trifold was built without its `mermaid` feature".into() })
}

#[cfg(feature = "mermaid")]
pub use self::drawing::svg;

#[cfg(feature = "mermaid")]
mod drawing {
    use std::thread;

    use merman::svg::{SvgPipeline, SvgRenderOptions};
    use merman::{
        MermaidEngine, OperationControl, RenderError, Renderer, SourcePresentationConfig,
    };

    use super::Fault;

    /// Layout recurses as deep as merman's own limits allow, in large frames if not optimised.
    const STACK: usize = 32 << 20;

    /// One `<svg>` element, at its natural size or less. Every id in it starts with `id`.
    pub fn svg(source: &str, id: &str) -> Result<String, Fault> {
        let work = || {
            draw(source, id)
                .or_else(|fault| draw(&with_literal_backticks(source), id).map_err(|_| fault))
        };
        let outcome = thread::scope(|scope| {
            thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok()?.join().ok()
        });
        let crashed = || Fault { line: None, message: "its layout failed".into() };
        outcome.ok_or_else(crashed)?.map(|svg| framed(&svg).unwrap_or(svg))
    }

    fn draw(source: &str, id: &str) -> Result<String, Fault> {
        // Newer looks have shadows, which a PDF can hold only as pixels.
        let mut defaults = serde_json::json!({ "look": "classic", "theme": "default" });
        let drawn = render(source, id, defaults.clone()).or_else(|error| {
            if !is_too_large(&error) {
                return Err(error);
            }
            // Labels in HTML and a mindmap's simulated springs cost the most, and only look nicer.
            defaults["htmlLabels"] = false.into();
            if source.lines().any(|line| line.trim() == "mindmap") {
                defaults["layout"] = "tidy-tree".into();
            }
            render(source, id, defaults)
        });
        drawn.map_err(|error| fault(&error, source))
    }

    fn is_too_large(error: &RenderError) -> bool {
        matches!(error, RenderError::ResourceLimitExceeded(_))
    }

    fn render(source: &str, id: &str, defaults: serde_json::Value) -> Result<String, RenderError> {
        let engine =
            MermaidEngine::new().with_site_config(SourcePresentationConfig::from_value(defaults));
        let renderer = Renderer::new().with_presentation_engine(engine);
        let options = SvgRenderOptions { diagram_id: Some(id.into()), ..Default::default() };
        let request = renderer
            .default_svg_request()
            .with_pipeline(SvgPipeline::resvg_safe())
            .with_options(options);
        Ok(renderer.render_svg_with(source, request, OperationControl::new())?.into_parts().0)
    }

    fn fault(error: &RenderError, source: &str) -> Fault {
        let text = error.to_string();
        let (span, message) = match error {
            RenderError::Parse(error) => {
                let reason = text.split_once("): ").map_or(&*text, |(_, reason)| reason);
                (error.terminal_diagnostic_details().span, reason)
            }
            RenderError::NoDiagram => (None, "it does not open with a type, such as `flowchart`"),
            _ if is_too_large(error) => (None, "it is too large to lay out, so split it"),
            _ => (None, &*text),
        };
        let line = |at| 1 + source.bytes().take(at).filter(|&byte| byte == b'\n').count();
        let message = format!("{:.200}", message.lines().next().unwrap_or_default());
        Fault { line: span.map(|span| line(span.start)), message }
    }

    /// In today's Mermaid, a label that opens with a backtick must end with the next one. Older
    /// diagrams merely start a label with some code.
    fn with_literal_backticks(source: &str) -> String {
        let pieces = source.split('"').enumerate().map(|(index, piece)| {
            let is_label = index % 2 == 1;
            match piece.strip_prefix('`') {
                Some(rest) if is_label && rest.find('`') != rest.len().checked_sub(1) => {
                    piece.replace('`', "#96;")
                }
                _ => piece.into(),
            }
        });
        pieces.collect::<Vec<_>>().join("\"")
    }

    /// Gives the root a size and a background. As an image it has no page to take them from.
    fn framed(svg: &str) -> Option<String> {
        let (root, content) = svg.strip_prefix("<svg ")?.split_once('>')?;
        let attributes = root.split_inclusive('"').collect::<Vec<_>>();
        let (mut kept, mut size) = (String::new(), None);
        for [name, value] in attributes.as_chunks().0 {
            match name.trim_start().trim_end_matches("=\"") {
                "width" | "height" | "style" => continue,
                "viewBox" => size = value.trim_end_matches('"').splitn(3, ' ').nth(2),
                _ => {}
            }
            kept.extend([*name, *value]);
        }
        let (width, height) = size?.split_once(' ')?;
        let style = "max-width:100%;height:auto;background-color:#fff";
        Some(format!(
            "<svg {} width=\"{width}\" height=\"{height}\" style=\"{style}\">{content}",
            kept.trim_start()
        ))
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn a_diagram_is_plain_svg_and_always_the_same() {
            let source = "flowchart LR\n  Clay --> Kiln[\"`fire` it\"]\n";
            let drawn = svg(source, "d1").unwrap();
            assert_eq!(drawn, svg(source, "d1").unwrap());
            assert!(drawn.contains("Clay") && drawn.contains("`fire` it"), "{drawn}");
            assert!(!drawn.contains("<foreignObject"));
            assert!(drawn.split(" id=\"").skip(1).all(|id| id.starts_with("d1")));
            let root = drawn.split_once('>').unwrap().0;
            assert!(root.contains("background-color:#fff") && !root.contains("\"100%\""), "{root}");
        }

        #[test]
        fn a_diagram_runs_and_loads_nothing() {
            let source = r#"%%{init: {"securityLevel": "loose", "themeCSS": "@import url(//example.org/a);"}}%%
                flowchart LR
                A["<img src='//example.org/b' onerror='f()'>"] --> B@{ img: "//example.org/c" }
                click A "javascript:f()""#;
            let drawn = svg(source, "d").unwrap();
            for forbidden in ["example.org", "onerror", "javascript:", "<script"] {
                assert!(!drawn.contains(forbidden), "{forbidden}");
            }
        }

        #[test]
        fn a_large_diagram_within_the_limit_is_drawn() {
            let leaves: String = (0..150).map(|n| format!("    step {n}\n")).collect();
            let edges: String =
                (0..499).map(|n| format!("a{n} -->|step {n}| a{}\n", n + 1)).collect();
            for source in [format!("mindmap\n  root\n{leaves}"), format!("flowchart TD\n{edges}")] {
                let drawn = svg(&source, "d").unwrap();
                assert!(drawn.contains("149<") && !drawn.contains("<foreignObject"));
                let width = drawn.split(" width=\"").nth(1).unwrap().split('"').next().unwrap();
                assert!(width.parse::<f32>().unwrap() < 1000.0, "{width} is too wide to read");
            }
        }

        #[test]
        fn a_fault_has_its_line() {
            let fault = svg("%% note\nflowchart LR\n  A --> [oops\n", "d").unwrap_err();
            assert_eq!(fault.line, Some(3));
            assert!(svg("pottery", "d").unwrap_err().message.contains("`flowchart`"));
        }
    }
}
