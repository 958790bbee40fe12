package httpapi

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/domain"
)

// lenient leaves invalid UTF-8 and repeated names for a [parser] to find, so that in a batch they spoil one entry alone.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A parser fills a request from the library's tokens, in one pass. The library's own
// Unmarshal cannot tell a zero from a field left out, take 2.0 for 2, or go on after a fault.
type parser struct {
	jsontext.Decoder
	body       []byte
	unquoted   []byte // the latest string
	entryDepth int    // where the present entry of a batch begins; 0 outside of one
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// unmarshal returns a refusal that names the first field at fault.
func unmarshal[T any](body *bytes.Buffer, into *T, batch bool) error {
	p := parsers.Get().(*parser)
	p.body, p.entryDepth = body.Bytes(), 0
	if len(p.body) <= smallBody {
		defer parsers.Put(p) // It goes on pointing at the body.
	}
	p.Reset(body, lenient)
	err := p.value(reflect.ValueOf(into).Elem(), nil)
	if err == nil {
		if _, end := p.ReadToken(); errors.Is(end, io.EOF) {
			return nil
		}
	}
	if batch {
		return explainFault(err, p.body, lenient)
	}
	return explainFault(err, p.body)
}

// explainFault looks at a refused text again, since what is not JSON at all matters more than a wrong field before it.
func explainFault(fault error, text []byte, options ...json.Options) error {
	if broken, ok := errors.AsType[*jsontext.SyntacticError](json.Unmarshal(text, new(jsontext.Value), options...)); ok {
		return refuse(malformedRequest, "the body is not valid JSON at byte %d: %.100v", broken.ByteOffset, broken.Err)
	}
	if isRefusal(fault) {
		return fault
	}
	return refuse(malformedRequest, "the body is not valid JSON")
}

// fault refuses the value that was read last.
func (p *parser) fault(what string) error {
	return domain.Invalid("%s %s", p.fieldName(p.StackPointer()), what)
}

// fieldName writes the pointer /lines/0/sku as lines[0].sku. In a batch it begins at the entry.
func (p *parser) fieldName(pointer jsontext.Pointer) string {
	var name strings.Builder
	for _, token := range slices.Collect(pointer.Tokens())[p.entryDepth:] {
		if _, err := strconv.Atoi(token); err == nil {
			fmt.Fprintf(&name, "[%s]", token)
		} else {
			fmt.Fprintf(&name, ".%.64s", token)
		}
	}
	if name.Len() == 0 {
		return "the request"
	}
	return strings.TrimPrefix(name.String(), ".")
}

// An entry of a batch keeps its own fault, so that the others can go on.
type entry[T any] struct {
	value T
	err   error
}

type batchEntry interface{ parse(*parser) error }

func (e *entry[T]) parse(p *parser) error {
	start := p.InputOffset()
	p.entryDepth = p.StackDepth()
	defer func() { p.entryDepth = 0 }()
	fault := p.value(reflect.ValueOf(&e.value).Elem(), nil)
	if !isRefusal(fault) {
		return fault
	}
	for p.StackDepth() > p.entryDepth {
		if _, err := p.ReadToken(); err != nil {
			return err
		}
	}
	e.err = explainFault(fault, bytes.TrimLeft(p.body[start:p.InputOffset()], ", \t\r\n"))
	return nil
}

// Schema implements [huma.SchemaProvider].
func (entry[T]) Schema(registry huma.Registry) *huma.Schema {
	return registry.Schema(reflect.TypeFor[T](), true, "")
}
