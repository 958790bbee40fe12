package sqlstore

import (
	"reflect"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

const emptyObject = "{}"

// A field that this release does not know is damage, since writing the record again would drop it.
var strictly = json.RejectUnknownMembers(true)

// EncodeJSON returns the text of a column that holds a part of a record. Equal parts give equal text.
func EncodeJSON(part any) string {
	text, err := json.Marshal(part, json.Deterministic(true))
	if err != nil {
		panic(err) // The domain admits nothing that JSON cannot hold.
	}
	return string(text)
}

// EncodeMore is [EncodeJSON] for the column named more. It returns "", which stands for NULL, if no field is set.
func EncodeMore[T any](fields *T) string {
	if reflect.ValueOf(fields).Elem().IsZero() {
		return "" // Most records have none, and the encoder is slow to find that out.
	}
	if text := EncodeJSON(fields); text != emptyObject {
		return text
	}
	return ""
}

// encodeMetadata escapes as every release has, because the mirror compares the text with that of its old rows.
func encodeMetadata(metadata map[string]string) string {
	if len(metadata) == 0 {
		return emptyObject
	}
	text, _ := jsonv1.Marshal(metadata) // A map of strings always encodes.
	return string(text)
}

// DecodeJSON reads what the encoders wrote. NULL leaves the part as it is.
func DecodeJSON(text []byte, part any) error {
	if text == nil || string(text) == emptyObject {
		return nil
	}
	return json.Unmarshal(text, part, strictly)
}
