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
)

const usualEncodings = "gbk, big5, shift_jis, euc-kr, windows-1252 or utf-16le"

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
	line, _ := newCSVTable(file, o, 0).lines.ReadString('\n')
	name, named := strings.CutPrefix(strings.ToLower(strings.Trim(line, "\"\n")), "sep=")
	if named && separatorNamed(name) != 0 {
		return []rune{separatorNamed(name)}
	}
	return usualSeparators
}

// A csvTable reads a text file's rows, and numbers them as a spreadsheet does.
type csvTable struct {
	*lineReader
	lines         *bufio.Reader
	csv           *csv.Reader
	row           int // the number of the row last read
	breaksInCells int // the line ends so far that were inside cells, and so began no row
}

func newCSVTable(file *io.SectionReader, o Options, separator rune) *csvTable {
	o.separator = separator
	t := &csvTable{lineReader: newLineReader(io.NewSectionReader(file, 0, file.Size()), o)}
	t.lines = bufio.NewReader(t.lineReader)
	t.csv = t.parser(t.lines)
	return t
}

func (t *csvTable) parser(text io.Reader) *csv.Reader {
	parser := csv.NewReader(text)
	parser.Comma = t.separator
	parser.FieldsPerRecord = -1
	// Trimming would swallow the empty cells between tabs.
	parser.TrimLeadingSpace = t.separator != '\t' && t.separator != ' '
	return parser
}

func (t *csvTable) next() (int, []string, error) {
	read := t.readRecord
	if t.LiteralQuotes {
		read = t.readLine
	}
	for {
		t.rowBytes, t.rowSeparators = 0, 0
		cells, err := read()
		if len(cells) > maxColumns {
			return 0, nil, &Problem{Row: t.row, Err: errLongRow}
		}
		if errors.Is(err, errLongRow) {
			return 0, nil, &Problem{Row: t.row + 1, Err: fmt.Errorf("%w: %s", err, t.quoteAdvice())}
		}
		if err != nil {
			return 0, nil, err
		}
		for i, cell := range cells {
			// Decoders mark what they cannot decode with U+FFFD.
			if !utf8.ValidString(cell) || t.encoding != encoding.Nop && strings.ContainsRune(cell, utf8.RuneError) {
				return 0, nil, &Problem{Row: t.row, Column: i + 1, Err: errInvalidText}
			}
			cells[i] = strings.TrimSpace(cell)
		}
		if filledWidth(cells) > 0 {
			return t.row, cells, nil
		}
	}
}

func (t *csvTable) readRecord() ([]string, error) {
	cells, err := t.csv.Read()
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		cause := fmt.Errorf("%w: %s", errStrayQuote, t.quoteAdvice())
		t.row = broken.StartLine - t.breaksInCells
		t.breaksInCells += broken.Line - broken.StartLine
		return nil, &Problem{Row: t.row, Column: len(cells) + 1, Err: cause}
	}
	if err != nil {
		return nil, err
	}
	line, _ := t.csv.FieldPos(0)
	t.row = line - t.breaksInCells
	for _, cell := range cells {
		t.breaksInCells += strings.Count(cell, "\n")
	}
	return cells, nil
}

// quoteAdvice names the flag that suits the text so far. --literal-quotes would cut a cell of several lines apart.
func (t *csvTable) quoteAdvice() string {
	const correct = "put the cell in quotes and double those inside it"
	switch {
	case t.sawBackslashQuote && !t.BackslashQuotes:
		return `pass --backslash-quotes if the file writes \" for a quote inside a cell, as PHP does`
	case t.breaksInCells > 0:
		return correct
	}
	return correct + ", or pass --literal-quotes if quotes are part of the text"
}

// readLine ends each row with its line. The parser's own LazyQuotes would let
// one open quote swallow the rows after it without a word.
func (t *csvTable) readLine() ([]string, error) {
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
