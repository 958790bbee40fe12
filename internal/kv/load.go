package kv

import (
	"fmt"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/guard"
)

// load reads the version, the feed and the named records in one call to get.
func load(want domain.Keys, get func([]Key) ([][]byte, error)) (domain.Records, guard.Version, error) {
	keys := tableKeys(want)
	values, err := get(keys)
	if err != nil {
		return domain.Records{}, guard.Version{}, err
	}
	var (
		found   domain.Records
		version guard.Version
	)
	for i, key := range keys {
		if values[i] == nil {
			continue
		}
		switch entry := (Entry{Name: key.Name, Value: values[i]}); key.Table {
		case Versions:
			version, err = decodeVersion(entry.Value)
		case Feeds:
			found.Feed, err = decodeFeed(entry.Value)
		case Orders:
			found.Orders, err = appendDecoded(found.Orders, decodeOrder, entry)
		case Items:
			found.Items, err = appendDecoded(found.Items, decodeItem, entry)
		case Tallies:
			found.Tallies, err = appendDecoded(found.Tallies, decodeTally, entry)
		default:
			found.Receipts, err = appendDecoded(found.Receipts, DecodeReceipt, entry)
		}
		if err != nil {
			return domain.Records{}, guard.Version{}, err
		}
	}
	return found, version, nil
}

// tableKeys keeps each table's keys together, so that an engine can read a table in one command.
func tableKeys(want domain.Keys) []Key {
	keys := append(make([]Key, 0, 2+want.Len()), Key{Table: Versions}, Key{Table: Feeds})
	for _, id := range want.Orders {
		keys = append(keys, Key{Orders, string(id[:])})
	}
	for _, sku := range want.SKUs {
		keys = append(keys, Key{Items, sku})
	}
	for _, tally := range want.Tallies {
		keys = append(keys, Key{Tallies, tallyName(tally)})
	}
	for _, receipt := range want.Receipts {
		keys = append(keys, Key{Receipts, string(receipt[:])})
	}
	return keys
}

func appendDecoded[T any](records []T, decode func(Entry) (T, error), entries ...Entry) ([]T, error) {
	for _, entry := range entries {
		record, err := decode(entry)
		if err != nil {
			return nil, fmt.Errorf("read the %T named %x: %w", record, entry.Name, err)
		}
		records = append(records, record)
	}
	return records, nil
}
