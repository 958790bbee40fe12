package redis

import (
	"slices"
	"strconv"
	"time"

	"github.com/orderd/orderd/adapters/kv"
)

// An action is what a write does to one hash or sorted set.
type action int

const (
	hashSet    action = iota
	hashSetNew        // a hashSet that keeps the commit from applying if the field exists
	hashDelete
	setAdd
	setRemove
	setRemoveRange
	actions
)

var actionCommands = [actions]string{"HSET", "HSETNX", "HDEL", "ZADD", "ZREM", "ZREMRANGEBYLEX"}

// commands gathers the arguments of each action on each structure, so that a commit runs few commands however much it writes.
type commands [structures][actions][]any

func (c *commands) add(s structure, a action, args ...any) { c[s][a] = append(c[s][a], args...) }

func (c *commands) write(w *kv.Write) {
	at := layouts[w.Table]
	name := field(w.Key)
	switch {
	case w.Table == kv.OldEvents && !w.Delete:
		// Such an event's value is part of its member.
		c.add(at.names, setAdd, "0", name+string(w.Value))
		c.add(at.names, setRemove, name+string(w.Replaces))
		return
	case w.Table == kv.OldEvents:
		// Events are removed oldest first, so one range up to the latest takes them all.
		c[at.names][setRemoveRange] = []any{"-", "(" + name + "\xff"}
		return
	case at.names == none:
	case w.Delete:
		c.add(at.names, setRemove, name)
	default:
		c.add(at.names, setAdd, "0", name)
	}
	switch {
	case at.values == none:
	case w.Delete, w.Table == kv.Documents && len(w.Value) == 0:
		c.add(at.values, hashDelete, name)
	case w.MustBeNew:
		c.add(at.values, hashSetNew, name, w.Value)
	default:
		c.add(at.values, hashSet, name, w.Value)
	}
}

// commitCall lays writes out as commit.lua's keys and arguments.
func commitCall(t tenantKeys, token string, expected []byte, writes []kv.Write) (keys []string, args []any) {
	keys = append(t.structures(), t.turns())
	args = make([]any, 0, 64+2*len(writes))
	args = append(args, token, string(expected), slices.ContainsFunc(writes, mustBeNew))
	var gathered commands
	for i := range writes {
		w := &writes[i]
		if w.Table == kv.Receipts {
			keys = append(keys, t.receipt(w.Name))
			args = append(args, w.Value, receiptExpiry(w))
		} else {
			gathered.write(w)
		}
	}
	countAt := len(args)
	args = append(args, nil)
	count := 0
	for s := range gathered {
		for a, operands := range gathered[s] {
			if len(operands) > 0 {
				args = append(args, actionCommands[a], s, len(operands))
				args = append(args, operands...)
				count++
			}
		}
	}
	args[countAt] = count
	return keys, args
}

// mustBeNew holds for all of a commit's receipts or for none.
func mustBeNew(w kv.Write) bool { return w.Table == kv.Receipts && w.MustBeNew }

// receiptExpiry deletes a receipt by giving it a time that is past.
func receiptExpiry(w *kv.Write) string {
	if w.Delete {
		return "1"
	}
	return expiryArg(w.ExpiresAt)
}

func expiryArg(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return strconv.FormatInt(t.UnixMilli(), 10)
}
