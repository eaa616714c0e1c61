// The style of `book.pdf`. trifold calls these functions, and passes a page's text only as strings.

#import "sheets.typ": book, contents, cover, divider, margins
#import "content.typ": *
