package stockfile

import (
	"bufio"
	"bytes"
	"cmp"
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
	usualEncodings = "gbk, big5, shift_jis, euc-kr, windows-1252 or utf-16le"
	// maxRowSeparators leaves room for those inside cells. A cell takes memory before the cells can be counted.
	maxRowSeparators = 8 * maxColumns
)

var (
	usualSeparators = []rune{',', ';', '\t', '|'}

	errStrayQuote  = errors.New("a quote is not paired")
	errInvalidText = errors.New("the text is not valid in this encoding, or the file is of another kind, such as .xls: " +
		"save it as .xlsx or as CSV in UTF-8, or name its encoding with --encoding (such as " + usualEncodings + ")")
)

// openCSV splits the file at the separator that reveals the best header.
func (r *reader) openCSV(file *io.SectionReader) (_ table, err error) {
	var best guess
	for i, separator := range separators(file, r.options) {
		g, err := guessHeader(newCSVTable(file, r.options, separator), r.options)
		if err != nil {
			return nil, err
		}
		if i == 0 || g.compare(best) > 0 {
			best, r.separator = g, separator
		}
	}
	r.layout, err = best.layout(r.options)
	return newCSVTable(file, r.options, r.separator), err
}

// separators returns those worth trying: the one given, the one on Excel's "sep=" line, or the usual ones.
func separators(file *io.SectionReader, o Options) []rune {
	if o.separator != 0 {
		return []rune{o.separator}
	}
	// A line that cannot be read names no separator, and the search for the header reports it.
	line, _ := newCSVTable(file, o, 0).readLine()
	name, named := strings.CutPrefix(strings.ToLower(strings.Trim(line, `"`)), "sep=")
	if named && separatorNamed(name) != 0 {
		return []rune{separatorNamed(name)}
	}
	return usualSeparators
}

// A csvTable reads a text file's rows, and numbers them as a spreadsheet does.
type csvTable struct {
	Options
	lines    *bufio.Scanner
	parser   *csv.Reader    // of the rows that have quotes
	unparsed strings.Reader // the rest of the line that it is reading

	row, rowBytes, rowSeparators      int
	sawBackslashQuote, sawBreakInCell bool
}

func newCSVTable(file *io.SectionReader, o Options, separator rune) *csvTable {
	o.separator = separator
	text := transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(o.encoding.NewDecoder()))
	t := &csvTable{Options: o, lines: bufio.NewScanner(text)}
	t.lines.Buffer(nil, maxRowBytes)
	t.lines.Split(splitLines)
	t.parser = csv.NewReader(t)
	t.parser.Comma, t.parser.FieldsPerRecord = separator, -1
	// Trimming would swallow the empty cells between tabs.
	t.parser.TrimLeadingSpace = separator != '\t' && separator != ' '
	return t
}

// splitLines also ends a line at a lone CR, as Excel for the Mac does.
func splitLines(text []byte, atEOF bool) (int, []byte, error) {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	if end := bytes.IndexByte(line, '\r'); end >= 0 && end < len(line)-1 {
		return end + 1, line[:end], nil
	}
	return bufio.ScanLines(text, atEOF)
}

func (t *csvTable) next() (_ int, cells []string, err error) {
	for filledWidth(cells) == 0 {
		t.row, t.rowBytes, t.rowSeparators = t.row+1, 0, 0
		switch cells, err = t.readCells(); {
		case errors.Is(err, errStrayQuote):
			return 0, nil, &Problem{Row: t.row, Column: len(cells) + 1, Err: t.withQuoteAdvice(err)}
		case errors.Is(err, bufio.ErrTooLong):
			return 0, nil, &Problem{Row: t.row, Err: t.withQuoteAdvice(errLongRow)}
		case len(cells) > maxColumns:
			return 0, nil, &Problem{Row: t.row, Err: errLongRow}
		case err != nil:
			return 0, nil, err
		}
		for i, cell := range cells {
			// Decoders mark what they cannot decode with U+FFFD.
			if !utf8.ValidString(cell) || t.encoding != encoding.Nop && strings.ContainsRune(cell, utf8.RuneError) {
				return 0, nil, &Problem{Row: t.row, Column: i + 1, Err: errInvalidText}
			}
			cells[i] = strings.TrimSpace(cell)
		}
	}
	return t.row, cells, nil
}

func (t *csvTable) readCells() ([]string, error) {
	line, err := t.readLine()
	if !strings.Contains(line, `"`) {
		return strings.Split(line, string(t.separator)), err
	}
	t.unparsed.Reset(line + "\n")
	cells, err := t.parser.Read()
	switch _, isStray := errors.AsType[*csv.ParseError](err); {
	case isStray && t.LiteralQuotes:
		return strings.Split(line, string(t.separator)), nil
	case isStray:
		return cells, errStrayQuote
	case err == nil && t.rowBytes > len(line)+1:
		t.sawBreakInCell = true
	}
	return cells, err
}

// Read gives the parser one line at a time, so that it takes none of the next row. With --literal-quotes,
// a row ends with its line: the parser's own LazyQuotes would let one open quote swallow the rows after it without a word.
func (t *csvTable) Read(p []byte) (int, error) {
	if t.unparsed.Len() == 0 && !t.LiteralQuotes {
		line, err := t.readLine()
		if err != nil {
			return 0, err
		}
		t.unparsed.Reset(line + "\n")
	}
	return t.unparsed.Read(p)
}

func (t *csvTable) readLine() (string, error) {
	if !t.lines.Scan() {
		return "", cmp.Or(t.lines.Err(), io.EOF)
	}
	line := t.lines.Text()
	t.rowBytes += len(line) + 1
	t.rowSeparators += strings.Count(line, string(t.separator))
	switch {
	case t.rowBytes > maxRowBytes || t.rowSeparators > maxRowSeparators:
		return "", bufio.ErrTooLong
	case t.BackslashQuotes:
		return strings.ReplaceAll(line, `\"`, `""`), nil
	case strings.Contains(line, `\"`):
		t.sawBackslashQuote = true
	}
	return line, nil
}

// withQuoteAdvice names the flag that suits the text so far. --literal-quotes would cut a cell of several lines apart.
func (t *csvTable) withQuoteAdvice(cause error) error {
	const correct = "put the cell in quotes and double those inside it"
	switch {
	case t.sawBackslashQuote:
		return fmt.Errorf(`%w: pass --backslash-quotes if the file writes \" for a quote inside a cell, as PHP does`, cause)
	case t.sawBreakInCell:
		return fmt.Errorf("%w: %s", cause, correct)
	}
	return fmt.Errorf("%w: %s, or pass --literal-quotes if quotes are part of the text", cause, correct)
}
