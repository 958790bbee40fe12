package sqldb

import (
	"encoding/json"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/domain"
)

// EncodeLines returns an order's lines as JSON. Every order passes through here, so it uses no reflection.
func EncodeLines(lines []domain.Line) string {
	return encodeList(lines, func(text []byte, line *domain.Line) []byte {
		text = appendSKU(text, line.SKU)
		text = strconv.AppendInt(append(text, `,"quantity":`...), line.Quantity, 10)
		text = strconv.AppendInt(append(text, `,"unit_price":`...), line.UnitPrice, 10)
		if line.LimitSince != 0 {
			text = strconv.AppendUint(append(text, `,"limit_since":`...), line.LimitSince, 10)
		}
		return text
	})
}

// DecodeLines reads what [EncodeLines] wrote.
func DecodeLines(text []byte) ([]domain.Line, error) {
	type line struct {
		SKU        string `json:"sku"`
		Quantity   int64  `json:"quantity"`
		UnitPrice  int64  `json:"unit_price"`
		LimitSince uint64 `json:"limit_since"`
	}
	return decodeList(text, func(l line) domain.Line { return domain.Line(l) })
}

// EncodeDeltas returns what an event did to stock as JSON.
func EncodeDeltas(deltas []domain.Delta) string {
	return encodeList(deltas, func(text []byte, delta *domain.Delta) []byte {
		text = appendSKU(text, delta.SKU)
		text = strconv.AppendInt(append(text, `,"on_hand_delta":`...), delta.OnHand, 10)
		return strconv.AppendInt(append(text, `,"reserved_delta":`...), delta.Reserved, 10)
	})
}

// DecodeDeltas reads what [EncodeDeltas] wrote.
func DecodeDeltas(text []byte) ([]domain.Delta, error) {
	type delta struct {
		SKU      string `json:"sku"`
		OnHand   int64  `json:"on_hand_delta"`
		Reserved int64  `json:"reserved_delta"`
	}
	return decodeList(text, func(d delta) domain.Delta {
		return domain.Delta{SKU: d.SKU, Counts: domain.Counts{OnHand: d.OnHand, Reserved: d.Reserved}}
	})
}

// EncodeMetadata returns an order's metadata as JSON with sorted keys.
func EncodeMetadata(metadata map[string]string) string {
	if len(metadata) == 0 {
		return "{}"
	}
	text, _ := json.Marshal(metadata) // A map of strings always encodes.
	return string(text)
}

// DecodeMetadata reads what [EncodeMetadata] wrote.
func DecodeMetadata(text []byte) (metadata map[string]string, err error) {
	if string(text) != "{}" {
		err = json.Unmarshal(text, &metadata)
	}
	return metadata, err
}

func appendSKU(text []byte, sku string) []byte {
	text, _ = jsontext.AppendQuote(append(text, `"sku":`...), sku) // The domain admits only valid UTF-8.
	return text
}

func encodeList[T any](elements []T, appendFields func([]byte, *T) []byte) string {
	text := append(make([]byte, 0, 128), '[')
	for i := range elements {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(appendFields(append(text, '{'), &elements[i]), '}')
	}
	return string(append(text, ']'))
}

func decodeList[Stored, T any](text []byte, convert func(Stored) T) (elements []T, err error) {
	var stored []Stored
	err = json.Unmarshal(text, &stored)
	for _, s := range stored {
		elements = append(elements, convert(s))
	}
	return elements, err
}
