package redis

import (
	"strconv"
	"time"

	"github.com/orderd/orderd/internal/kv"
)

// A section is the arguments of one of commit.lua's calls to run.
type section struct {
	table   kv.Table
	deletes bool
}

// sections are in the order that commit.lua takes them.
var sections = []section{
	{kv.Versions, false},
	{kv.Items, false}, {kv.Items, true},
	{kv.Orders, false}, {kv.Orders, true},
	{kv.Tallies, false}, {kv.Tallies, true},
	{kv.Events, false}, {kv.Events, true},
	{kv.BySeq, false}, {kv.BySeq, true},
	{kv.ByCustomer, false}, {kv.ByCustomer, true},
	{kv.ByExpiry, false}, {kv.ByExpiry, true},
}

// commitCall lays writes out as commit.lua's keys and arguments.
func commitCall(t tenantKeys, token string, expected []byte, writes []kv.Write) (keys []string, args []any) {
	keys = []string{
		t.turns(), t.table(kv.Versions), t.table(kv.Items), t.table(kv.Orders), t.table(kv.Tallies),
		t.skus(), t.table(kv.Events), t.table(kv.BySeq), t.table(kv.ByCustomer), t.table(kv.ByExpiry),
	}
	args = append(make([]any, 0, 2+len(sections)+2*len(writes)), token, string(expected))
	for i := range writes {
		if w := &writes[i]; w.Table == kv.Receipts {
			keys, args = append(keys, t.receipt(w.Name)), append(args, w.Value, expiryArg(w.ExpiresAt))
		}
	}
	for _, s := range sections {
		count := len(args)
		args = append(args, nil)
		for i := range writes {
			if table, name := field(writes[i].Key); table == s.table && writes[i].Delete == s.deletes {
				args = s.add(args, count+1, name, writes[i].Value)
			}
		}
		args[count] = len(args) - 1 - count
	}
	return keys, args
}

// add appends one write to a section whose arguments begin at start.
func (s section) add(args []any, start int, name string, value []byte) []any {
	switch {
	case s.table == kv.Events && s.deletes:
		// Events are removed oldest first, so one range up to the latest takes them all.
		return append(args[:start], "-", "("+name+"\xff")
	case s.deletes:
		return append(args, name)
	case s.table == kv.Events:
		return append(args, "0", name+string(value))
	case len(value) == 0:
		return append(args, "0", name)
	}
	return append(args, name, value)
}

func expiryArg(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return strconv.FormatInt(t.UnixMilli(), 10)
}
