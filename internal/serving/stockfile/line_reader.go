package stockfile

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRowSeparators leaves room for those inside cells. The parser takes memory for each cell before any can be counted.
const maxRowSeparators = 8 * maxColumns

// A lineReader turns a file into the text that encoding/csv knows, and bounds a row.
// Lines end in LF, and with --backslash-quotes \" becomes "".
type lineReader struct {
	text            *bufio.Reader
	separator       []byte
	backslashQuotes bool

	previous          byte
	inRow             rowSize
	sawBackslashQuote bool
}

type rowSize struct{ bytes, separators int }

func newLineReader(file io.Reader, d dialect) *lineReader {
	text := transform.NewReader(file, unicode.BOMOverride(d.encoding.NewDecoder()))
	return &lineReader{text: bufio.NewReader(text), separator: []byte(string(d.separator)), backslashQuotes: d.backslashQuotes}
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.inRow.bytes > maxRowBytes || r.inRow.separators > maxRowSeparators {
		return 0, errLongRow
	}
	n, err := r.text.Read(p)
	kept := p[:0]
	for i, b := range p[:n] {
		switch {
		case b == '\r':
			kept = append(kept, '\n')
		case b == '\n' && r.previous == '\r':
		case b == '\\' && r.quoteFollows(p[i+1:n]):
			r.sawBackslashQuote = true
			kept = append(kept, r.backslashBeforeQuote())
		default:
			kept = append(kept, b)
		}
		r.previous = b
	}
	r.inRow.bytes += len(kept)
	r.inRow.separators += bytes.Count(kept, r.separator)
	return len(kept), err
}

// quoteFollows looks at the rest of what has been read or, if that is nothing, at what comes next.
func (r *lineReader) quoteFollows(rest []byte) bool {
	if len(rest) == 0 {
		rest, _ = r.text.Peek(1) // The decoder repeats an error at the next read.
	}
	return len(rest) > 0 && rest[0] == '"'
}

func (r *lineReader) backslashBeforeQuote() byte {
	if r.backslashQuotes {
		return '"'
	}
	return '\\'
}
