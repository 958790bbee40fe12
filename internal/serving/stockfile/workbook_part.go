package stockfile

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxPieceBytes bounds what archive/zip and encoding/xml hold whole: the list of parts, a tag, or a run of text.
const maxPieceBytes = 1 << 20

var errLargePiece = fmt.Errorf("a tag, a text or the list of its parts is larger than %d MiB", maxPieceBytes>>20)

func errDamagedWorkbook(cause error) error {
	return fmt.Errorf("the workbook is damaged or incomplete (%w): save it again, as .xlsx or as CSV", cause)
}

// fail stops the reading, unless the cause is nil.
func (w *workbook) fail(cause error) {
	if cause != nil {
		w.stop(errDamagedWorkbook(cause))
	}
}

// A scanner reads a part tag by tag, and keeps nothing. excelize shows merges and formulas
// only from a tree of the whole sheet, which can take hundreds of megabytes for a file of a few kilobytes.
type scanner struct {
	*workbook
	source  io.Reader
	decoder *xml.Decoder
	piece   int // the bytes read since the last tag
	depth   int

	tag        string // the latest; one that ends an element has a slash before its name
	attributes []xml.Attr
	inner      []byte // the text between it and the tag before
}

// scanFirst charges a part to the budget. archive/zip holds it to the size that it declares.
func (w *workbook) scanFirst(part *zip.File) *scanner {
	if part != nil {
		w.spendUnpacked(int(min(part.UncompressedSize64, 1<<40)))
	}
	return w.scan(part)
}

// scan reads a part that is missing as an empty one. Its text needs no closing, since it is read from the archive.
func (w *workbook) scan(part *zip.File) *scanner {
	s := &scanner{workbook: w, source: strings.NewReader("")}
	if part != nil {
		var err error
		s.source, err = part.Open()
		w.fail(err)
	}
	s.decoder = xml.NewDecoder(s)
	s.decoder.CharsetReader = charset.NewReaderLabel
	return s
}

func (s *scanner) Read(p []byte) (int, error) {
	if s.piece > maxPieceBytes {
		return 0, errLargePiece
	}
	n, err := s.source.Read(p)
	s.piece += n
	return n, err
}

// next moves to the next tag, if there is one. It takes raw tokens, because the decoder keeps all open elements otherwise.
func (s *scanner) next() bool {
	s.piece, s.inner = 0, s.inner[:0]
	for s.ctx.Err() == nil {
		token, err := s.decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			s.depth++
			s.tag, s.attributes = token.Name.Local, token.Attr
			return true
		case xml.EndElement:
			s.depth--
			s.tag, s.attributes = "/"+token.Name.Local, nil
			return true
		case xml.CharData:
			s.inner = append(s.inner, token...)
		}
		if errors.Is(err, io.EOF) && s.depth == 0 {
			break
		}
		s.fail(err)
	}
	return false
}

// find moves to the next tag of a name, unless the end tag comes first.
func (s *scanner) find(name, end string) bool {
	for s.next() && s.tag != end {
		if s.tag == name {
			return true
		}
	}
	return false
}

func (s *scanner) attribute(name string) string {
	for _, a := range s.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// richText joins the runs of text up to the end tag, less their pronunciations.
func (s *scanner) richText(end string) string {
	var text strings.Builder
	for s.next() && s.tag != end {
		switch s.tag {
		case "rPh":
			s.find("/rPh", end)
		case "/t":
			text.Write(s.inner)
		}
		if text.Len() > maxPieceBytes {
			s.fail(errLargePiece)
		}
	}
	return text.String()
}
