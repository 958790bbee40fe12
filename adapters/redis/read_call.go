package redis

import (
	"errors"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/kv"
)

var errReply = errors.New("the reply of Redis does not match what was asked")

// readRecords lays a query out for records.lua, and sorts the reply that run gets.
func readRecords(t tenantKeys, query kv.Query, run func(keys []string, args []any) *goredis.Cmd) (kv.Reply, error) {
	keys, args, order := readCall(t, query)
	parts, err := run(keys, args).Slice()
	if err != nil {
		return kv.Reply{}, err
	}
	values, pages := pair(parts)
	if len(values) != len(query.Keys) || len(pages) != len(query.Scans) {
		return kv.Reply{}, errReply
	}
	reply := kv.Reply{Values: make([][]byte, len(values)), Pages: make([][]kv.Entry, len(pages))}
	for i, value := range values {
		reply.Values[order[i]] = bytesOf(value)
	}
	for i, page := range pages {
		reply.Pages[i] = entriesOf(query.Scans[i].Table, page)
	}
	return reply, nil
}

// readCall also returns, for each value in the reply, its place among the query's keys.
func readCall(t tenantKeys, query kv.Query) (keys []string, args []any, order []int) {
	keys = t.structures()
	args = make([]any, 0, len(query.Keys)+5*len(query.Scans)+10)
	order = make([]int, 0, len(query.Keys))
	for hash := head; hash <= lastHash; hash++ {
		countAt := len(args)
		args = append(args, nil)
		for i, key := range query.Keys {
			if layouts[key.Table].values == hash {
				args = append(args, field(key))
				order = append(order, i)
			}
		}
		args[countAt] = len(args) - 1 - countAt
	}
	for i, key := range query.Keys {
		if key.Table == kv.Receipts {
			keys = append(keys, t.receipt(key.Name))
			order = append(order, i)
		}
	}
	args = append(args, len(query.Scans))
	for _, scan := range query.Scans {
		to := "(" + scan.To
		if scan.To == "" {
			to = "+"
		}
		args = append(args, int(layouts[scan.Table].names), "["+scan.From, to, scan.Reverse, scan.Limit)
	}
	return keys, args, order
}

// pair returns the two lists in a list.
func pair(parts []any) (first, second []any) {
	if len(parts) == 2 {
		first, _ = parts[0].([]any)
		second, _ = parts[1].([]any)
	}
	return first, second
}

// bytesOf returns nil only for a value that is absent.
func bytesOf(value any) []byte {
	if text, ok := value.(string); ok {
		return []byte(text)
	}
	return nil
}

func entriesOf(table kv.Table, page any) []kv.Entry {
	parts, _ := page.([]any)
	names, values := pair(parts)
	entries := make([]kv.Entry, len(names))
	for i := range names {
		member, _ := names[i].(string)
		switch {
		case table == kv.OldEvents && len(member) > eventNameBytes:
			entries[i] = kv.Entry{Name: member[:eventNameBytes], Value: []byte(member[eventNameBytes:])}
		case i < len(values):
			entries[i] = kv.Entry{Name: member, Value: bytesOf(values[i])}
		default:
			entries[i].Name = member
		}
	}
	return entries
}
