package stockfile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxListed       = 20   // bounds a list in a message
	maxListedInFull = 1000 // and one that a person has to work through
)

// A Problem is a place in a file that cannot be read with certainty.
type Problem struct {
	Row    int    // as a spreadsheet numbers it
	Column int    // from 1; 0 if the problem is the whole row's
	Header string // of the column, if known
	Err    error
}

func (p *Problem) Error() string {
	place := "row " + strconv.Itoa(p.Row)
	if p.Column > 0 {
		place += ", column " + strconv.Itoa(p.Column)
	}
	if p.Header != "" {
		place += " (" + quote(p.Header) + ")"
	}
	return place + ": " + p.Err.Error()
}

func (p *Problem) Unwrap() error { return p.Err }

// Problems are the reasons for which a file was refused.
type Problems struct {
	First []error
	Count int
}

func (p *Problems) Error() string {
	switch {
	case p.Count == 1:
		return "nothing was written: " + p.First[0].Error()
	case p.Count > len(p.First):
		return fmt.Sprintf("nothing was written: the file has %d problems, of which the first %d are listed",
			p.Count, len(p.First))
	}
	return fmt.Sprintf("nothing was written: the file has %d problems", p.Count)
}

func (p *Problems) add(problem error) {
	p.Count++
	if p.Count <= maxListed {
		p.First = append(p.First, problem)
	}
}

// quote makes a file's text short, and safe to print on a terminal.
func quote(text string) string {
	const most = 128
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q…", most, text)
	}
	return strconv.Quote(text)
}

func quoteAll(texts []string) string {
	const most = 100
	var quoted []string
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, quote(text))
	}
	if len(texts) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
