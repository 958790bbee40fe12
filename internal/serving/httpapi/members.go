package httpapi

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/orderd/orderd/internal/process/syncmap"
)

const (
	isEmpty    = "is empty: give it a value, or leave it out"
	isEmptyKey = "is empty: send 1 to 255 characters"
)

// A member is a field of a request. The client's types are plain, so three tags say what they cannot:
//
//	nonzero:"true"    its zero value stands for "left out", and so must not be sent
//	missing:"advice"  its zero value means something, and so it must be sent
//	only:"batch"      only a batch's entry has it, and a single request has it in its path or a header
type member struct {
	name        string
	index       []int
	bit         uint64 // its place in a set of members
	onlyInBatch bool
	ifZero      string // what is wrong with a zero, if anything
	ifMissing   string
	mostEntries int // of a list
}

type members struct {
	byName   map[string]*member
	required []*member
}

var membersByType syncmap.Map[reflect.Type, *members]

func membersOf(t reflect.Type) *members {
	return membersByType.GetOrMake(t, func() *members {
		all := &members{byName: map[string]*member{}}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" || name == "-" {
				continue
			}
			m := newMember(name, field)
			m.bit = 1 << len(all.byName)
			all.byName[name] = m
			if m.ifMissing != "" {
				all.required = append(all.required, m)
			}
		}
		return all
	})
}

func newMember(name string, field reflect.StructField) *member {
	m := &member{name: name, index: field.Index, onlyInBatch: field.Tag.Get("only") == "batch", ifMissing: field.Tag.Get("missing")}
	var bounds huma.Schema
	limitName, limited := field.Tag.Lookup("limit")
	if limited {
		limits[limitName](&bounds)
	}
	if bounds.MaxItems != nil {
		m.mostEntries = *bounds.MaxItems
	}
	switch {
	case field.Tag.Get("nonzero") == "":
	case bounds.Maximum != nil:
		m.ifZero = fmt.Sprintf("is 0: send a whole number from %.0f to %.0f", *bounds.Minimum, *bounds.Maximum)
	case limitName == "version":
		m.ifZero = "is 0: send the version of the order that you are changing, or leave it out"
	case limitName == "key":
		m.ifZero = isEmptyKey
	case limitName == "url":
		m.ifZero = "must be a whole http or https URL, such as https://shop.example/hooks"
	default:
		m.ifZero = isEmpty
	}
	return m
}
