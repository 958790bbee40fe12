package httpapi

import (
	"fmt"
	"reflect"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/domain"
)

const appearsTwice = "appears twice: send it once"

// value reads the next value, which is of the member m unless that is nil. A null leaves it zero.
func (p *parser) value(into reflect.Value, m *member) (err error) {
	if into.Kind() == reflect.Struct && into.Type() != reflect.TypeFor[time.Time]() {
		return p.object(into)
	}
	if p.PeekKind() == 'n' {
		return p.SkipValue()
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return p.value(into.Elem(), m)
	case reflect.Slice:
		return p.list(into, m.mostEntries)
	case reflect.String:
		text, err := p.text()
		into.SetString(string(text))
		return err
	}
	switch into := into.Addr().Interface().(type) {
	case *int64:
		*into, err = p.number()
	case *bool:
		*into, err = p.truth()
	case *time.Time:
		*into, err = p.time(m.name)
	case *map[string]string:
		*into, err = p.texts()
	default:
		panic(fmt.Sprintf("a request cannot hold a %T", into))
	}
	return err
}

func (p *parser) object(into reflect.Value) error {
	if entry, ok := into.Addr().Interface().(batchEntry); ok {
		return entry.parse(p)
	}
	members := membersOf(into.Type())
	var seen, given uint64
	err := p.eachMember(func(name []byte) error {
		m := members.byName[string(name)]
		switch {
		case m == nil, m.onlyInBatch && p.entryDepth == 0:
			return p.fault("is not a known field: check its spelling, or leave it out")
		case seen&m.bit != 0:
			return p.fault(appearsTwice)
		}
		seen |= m.bit
		if p.PeekKind() == 'n' {
			return p.SkipValue()
		}
		given |= m.bit
		field := into.FieldByIndex(m.index)
		if err := p.value(field, m); err != nil || m.ifZero == "" || !field.IsZero() {
			return err
		}
		return p.fault(m.ifZero)
	})
	for _, m := range members.required {
		if err == nil && given&m.bit == 0 {
			return domain.Invalid("%s is missing: %s", m.name, m.ifMissing)
		}
	}
	return err
}

// eachMember has read take the value of each member of an object. A null has none.
func (p *parser) eachMember(read func(name []byte) error) error {
	if p.PeekKind() == 'n' {
		return p.SkipValue()
	}
	err := p.open('{', "must be an object")
	for err == nil && p.PeekKind() != '}' {
		var name []byte
		if name, err = p.text(); err == nil {
			err = read(name)
		}
	}
	return p.close(err)
}

// list stops past the longest that any request may hold, so that a million tiny entries cost no more than a valid body.
func (p *parser) list(into reflect.Value, most int) error {
	err := p.open('[', "must be an array")
	for n := 0; err == nil && p.PeekKind() != ']'; n++ {
		if n == domain.MaxBatch {
			return domain.Invalid("%s has too many entries: send at most %d", p.fieldName(p.StackPointer().Parent()), most)
		}
		into.Grow(1)
		into.SetLen(n + 1)
		err = p.value(into.Index(n), nil)
	}
	if into.IsNil() {
		into.Set(reflect.MakeSlice(into.Type(), 0, 0)) // An empty list is not one that was left out.
	}
	return p.close(err)
}

func (p *parser) open(kind jsontext.Kind, otherwise string) error {
	if p.PeekKind() != kind {
		return p.refuseNext(otherwise)
	}
	_, err := p.ReadToken()
	return err
}

func (p *parser) close(err error) error {
	if err == nil {
		_, err = p.ReadToken()
	}
	return err
}

func (p *parser) refuseNext(what string) error {
	if err := p.SkipValue(); err != nil {
		return err
	}
	return p.fault(what)
}

// text returns bytes that last until it is called again.
func (p *parser) text() ([]byte, error) {
	if p.PeekKind() != '"' {
		return nil, p.refuseNext("must be a string")
	}
	quoted, err := p.ReadValue()
	if err != nil {
		return nil, err
	}
	if p.unquoted, err = jsontext.AppendUnquote(p.unquoted[:0], quoted); err != nil {
		return nil, p.fault("must be UTF-8")
	}
	return p.unquoted, nil
}

func (p *parser) texts() (map[string]string, error) {
	texts := map[string]string{}
	return texts, p.eachMember(func(name []byte) error {
		key := string(name)
		if _, seen := texts[key]; seen {
			return p.fault(appearsTwice)
		}
		value, err := p.text()
		texts[key] = string(value)
		return err
	})
}

func (p *parser) number() (int64, error) {
	value, err := p.ReadValue()
	if err != nil {
		return 0, err
	}
	n, err := parseWhole(string(value))
	if err != nil {
		return 0, p.fault("must be a whole number within its limits")
	}
	return n, nil
}

func (p *parser) truth() (bool, error) {
	kind := p.PeekKind()
	if kind != 't' && kind != 'f' {
		return false, p.refuseNext("must be true or false")
	}
	return kind == 't', p.SkipValue()
}

// time takes the empty string for the zero time.
func (p *parser) time(name string) (time.Time, error) {
	text, err := p.text()
	if len(text) == 0 {
		return time.Time{}, err
	}
	return parseTime(name, string(text))
}

func parseTime(field, text string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, text)
	switch {
	case err != nil:
		return t, domain.Invalid("%s must be an RFC 3339 time with its zone, such as 2026-03-01T10:00:00Z", field)
	case t.IsZero():
		return t.Add(time.Millisecond), nil // The use cases would take the zero time for none.
	}
	return t, nil
}
