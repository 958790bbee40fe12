package stockfile

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxPieceBytes bounds what archive/zip and encoding/xml hold whole: the list of parts, a tag, or a run of text.
const maxPieceBytes = 1 << 20

var errLargePiece = fmt.Errorf("a tag, a text or the list of its parts is larger than %d MiB", maxPieceBytes>>20)

func errDamagedWorkbook(cause error) error {
	return fmt.Errorf("the workbook is damaged or incomplete (%w): save it again, as .xlsx or as CSV", cause)
}

// An archive is the parts of a workbook, by their names in lower case.
type archive map[string]*zip.File

func openArchive(file *io.SectionReader) (archive, error) {
	metered := &meteredFile{file, allowance{maxPieceBytes, errLargePiece}}
	listed, err := zip.NewReader(metered, file.Size())
	if err != nil {
		return nil, errDamagedWorkbook(err)
	}
	metered.left = 1 << 62
	parts := archive{}
	for _, part := range listed.File {
		parts[partName(part.Name)] = part
	}
	return parts, nil
}

func partName(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

type meteredFile struct {
	file io.ReaderAt
	allowance
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := m.spend(len(p)); err != nil {
		return 0, err
	}
	return m.file.ReadAt(p, offset)
}

// A scanner reads a part tag by tag, and keeps nothing. Readers that build a
// tree, as excelize does, take hundreds of megabytes for a file of a few kilobytes.
type scanner struct {
	ctx     context.Context
	source  io.Reader
	decoder *xml.Decoder
	piece   int // the bytes read since the last token
	depth   int
	err     error // that ended the scan early

	tag   xml.StartElement // the latest; one that ends an element has a slash before its name
	inner []byte           // the text between it and the tag before
}

// scan reads a part that is missing as an empty one. Its text needs no closing, since it is read from the archive.
func scan(ctx context.Context, part *zip.File) *scanner {
	s := &scanner{ctx: ctx, source: strings.NewReader("")}
	if part != nil {
		s.source, s.err = part.Open()
	}
	s.decoder = xml.NewDecoder(s)
	s.decoder.CharsetReader = charset.NewReaderLabel
	return s
}

func (s *scanner) Read(p []byte) (int, error) {
	if s.piece > maxPieceBytes {
		return 0, errLargePiece
	}
	return watchedReader{s.ctx, s.source, func(n int) { s.piece += n }}.Read(p)
}

// next moves to the next tag, if there is one. It takes raw tokens, because the decoder keeps all open elements otherwise.
func (s *scanner) next() bool {
	s.piece, s.inner = 0, s.inner[:0]
	for s.err == nil {
		token, err := s.decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			s.depth++
			s.tag = token
			return true
		case xml.EndElement:
			s.depth--
			s.tag = xml.StartElement{Name: xml.Name{Local: "/" + token.Name.Local}}
			return true
		case xml.CharData:
			s.inner = append(s.inner, token...)
		}
		if errors.Is(err, io.EOF) && s.depth == 0 {
			return false
		}
		s.err = err
	}
	return false
}

func (s *scanner) name() string { return s.tag.Name.Local }

func (s *scanner) attribute(name string) string {
	for _, a := range s.tag.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// failure returns why the scan ended, unless that was at the end of the part.
func (s *scanner) failure() error {
	if s.err == nil || s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	return errDamagedWorkbook(s.err)
}

// richText joins the runs of text up to the end tag, less their pronunciations.
func (s *scanner) richText(end string) string {
	var text strings.Builder
	for spoken := false; s.next() && s.name() != end; {
		switch s.name() {
		case "rPh", "/rPh":
			spoken = s.name() == "rPh"
		case "/t":
			if !spoken {
				text.Write(s.inner)
			}
		}
		if text.Len() > maxPieceBytes {
			s.err = errLargePiece
		}
	}
	return text.String()
}
