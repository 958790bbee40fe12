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
	Options
	text                    *bufio.Reader
	rowBytes, rowSeparators int
	sawBackslashQuote       bool
}

func newLineReader(file io.Reader, o Options) *lineReader {
	text := transform.NewReader(file, unicode.BOMOverride(o.encoding.NewDecoder()))
	return &lineReader{Options: o, text: bufio.NewReader(text)}
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.rowBytes > maxRowBytes || r.rowSeparators > maxRowSeparators {
		return 0, errLongRow
	}
	for i := range p {
		b, err := r.text.ReadByte()
		switch {
		case err != nil:
			return i, err
		case b == '\r' && r.isNext('\n'):
			b, _ = r.text.ReadByte() // It is in the buffer.
		case b == '\r':
			b = '\n'
		case b == '\\' && r.isNext('"'):
			r.sawBackslashQuote = true
			if r.BackslashQuotes {
				b = '"'
			}
		}
		p[i] = b
	}
	r.rowBytes += len(p)
	r.rowSeparators += bytes.Count(p, []byte(string(r.separator)))
	return len(p), nil
}

func (r *lineReader) isNext(b byte) bool {
	next, _ := r.text.Peek(1) // The decoder repeats an error at the next read.
	return len(next) == 1 && next[0] == b
}
