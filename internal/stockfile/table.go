package stockfile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxRowBytes stops a quote that never closes from drawing the whole file into memory.
	maxRowBytes    = 4 << 20
	usualEncodings = "gbk, big5, shift_jis, euc-kr, windows-1252 or utf-16le"
)

var (
	errLongRow     = fmt.Errorf("the row runs on for more than %d MiB: close its open quote, or pass --literal-quotes if quotes are part of the text", maxRowBytes>>20)
	errStrayQuote  = errors.New(`a quote is not paired: put the cell in quotes and double those inside it, or pass --literal-quotes if quotes are part of the text`)
	errInvalidText = errors.New("the text is not valid in this encoding: save the file as CSV in UTF-8, or name its encoding with --encoding (such as " + usualEncodings + ")")
)

// A table reads a file's rows, and numbers them as a spreadsheet does.
type table struct {
	dialect
	text   *lineReader
	lines  *bufio.Reader
	csv    *csv.Reader
	row    int // the number of the row last read
	folded int // the line ends so far that were inside cells, and so began no row
}

func newTable(file io.Reader, d dialect) *table {
	t := &table{dialect: d, text: &lineReader{text: transform.NewReader(file, unicode.BOMOverride(d.encoding.NewDecoder()))}}
	t.lines = bufio.NewReader(t.text)
	t.csv = t.parser(t.lines)
	return t
}

func (t *table) parser(text io.Reader) *csv.Reader {
	parser := csv.NewReader(text)
	parser.Comma, parser.FieldsPerRecord = t.separator, -1
	// Trimming would swallow the empty cells between tabs.
	parser.TrimLeadingSpace = t.separator != '\t' && t.separator != ' '
	return parser
}

// next returns the trimmed cells of the next row that is not empty, or io.EOF.
// A row that cannot be read is a *Problem.
func (t *table) next() ([]string, error) {
	read := t.readRecord
	if t.literalQuotes {
		read = t.readLine
	}
	for {
		t.text.sinceRow = 0
		cells, err := read()
		if errors.Is(err, errLongRow) {
			return nil, &Problem{Row: t.row + 1, Err: err}
		} else if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			// Decoders mark what they cannot decode with U+FFFD.
			if !utf8.ValidString(cell) || t.encoding != encoding.Nop && strings.ContainsRune(cell, utf8.RuneError) {
				return nil, &Problem{Row: t.row, Column: i + 1, Err: errInvalidText}
			}
			cells[i] = strings.TrimSpace(cell)
		}
		if filledWidth(cells) > 0 {
			return cells, nil
		}
	}
}

func (t *table) readRecord() ([]string, error) {
	cells, err := t.csv.Read()
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		t.row = broken.StartLine - t.folded
		t.folded += broken.Line - broken.StartLine
		return nil, &Problem{Row: t.row, Column: len(cells) + 1, Err: errStrayQuote}
	} else if err != nil {
		return nil, err
	}
	line, _ := t.csv.FieldPos(0)
	t.row = line - t.folded
	for _, cell := range cells {
		t.folded += strings.Count(cell, "\n")
	}
	return cells, nil
}

// readLine ends each row with its line. The parser's own LazyQuotes would let
// one open quote swallow the rows after it without a word.
func (t *table) readLine() ([]string, error) {
	line, err := t.lines.ReadString('\n')
	if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
		return nil, err
	}
	t.row++
	if strings.Contains(line, `"`) {
		if cells, err := t.parser(strings.NewReader(line)).Read(); err == nil {
			return cells, nil
		}
	}
	return strings.Split(line, string(t.separator)), nil
}

// filledWidth counts the cells up to the last that is not empty.
func filledWidth(cells []string) int {
	width := len(cells)
	for width > 0 && cells[width-1] == "" {
		width--
	}
	return width
}

// A lineReader turns CR and CRLF into LF, because encoding/csv does not know CR alone, and bounds a row.
type lineReader struct {
	text     io.Reader
	afterCR  bool
	sinceRow int
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.sinceRow > maxRowBytes {
		return 0, errLongRow
	}
	n, err := r.text.Read(p)
	kept := p[:0]
	for _, b := range p[:n] {
		if b == '\r' {
			kept = append(kept, '\n')
		} else if b != '\n' || !r.afterCR {
			kept = append(kept, b)
		}
		r.afterCR = b == '\r'
	}
	r.sinceRow += len(kept)
	return len(kept), err
}
