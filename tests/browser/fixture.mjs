// A site that has one of everything that the theme styles.

const SHOWCASE = `# Showcase

Text with [a link](index.md), **bold**, \`code\`, <kbd>Ctrl</kbd> and a note.[^a]

\`\`\`rust
# use std::fmt;
#[derive(Debug)]
struct Pot<'a>(&'a str); // Glazed
fn main() { println!("{}", 1 + 2); }
\`\`\`

\`\`\`console
$ cargo build
\`\`\`

\`\`\`diff
-old
+new
\`\`\`

${["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"]
  .map((kind) => `> [!${kind}]\n> Mind [the kiln](index.md) and \`its door\`.\n`)
  .join("\n")}
> A quotation with \`code\`.

[Plain](index.md){: .btn } [Main](index.md){: .btn .btn-primary } [Green](index.md){: .btn .btn-green }

${["blue", "green", "purple", "red", "yellow"].map((hue) => `*${hue}*{: .label .label-${hue} }`).join(" ")}

| ${"Column | ".repeat(12)}
|${"---|".repeat(12)}
| ${"unbreakable_word | ".repeat(12)}

- [x] Fired
- [ ] Glazed

${["Wedging", "Throwing", "Trimming", "Firing"]
  .map((title) => `## ${title}\n\n${"Clay takes its time.\n\n".repeat(30)}`)
  .join("")}
[^a]: A footnote.
`;

export const FILES = {
  "trifold.toml": `
    title = "Pottery"
    repository = "https://example.org/pottery"
    edit-url = "https://example.org/edit/{path}"
    footer = "Made of mud."
    [redirects]
    "old.html" = "showcase.html"
    "old.html#glaze" = "tools/wheel.html#speed"
    "showcase.html#gone" = "tools/wheel.html#speed"
  `,
  "index.md": "# Home\n\nWelcome.\n",
  "showcase.md": SHOWCASE,
  "tools/index.md": "# Tools\n",
  "tools/wheel.md": "# Wheel\n\n## Speed\n",
  "kilns/gas.md": "# Gas\n",
  ...Object.fromEntries(
    Array.from({ length: 80 }, (_, n) => [`recipes/r${n + 10}.md`, `# Recipe ${n + 10}\n`]),
  ),
};

export const PHONE = { viewport: { width: 375, height: 700 } };
