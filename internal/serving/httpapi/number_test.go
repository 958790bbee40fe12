package httpapi

import (
	"bytes"
	"math/big"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/client"
)

func FuzzAWholeNumberIsReadExactly(f *testing.F) {
	for _, seed := range []string{
		"2", "2.0", "2e0", "2E+0", "20e-1", "0.2e1", "-2.00", "-0.0", "0e99", "100.0", "1.5", "1e-1", "2.0000000000000001",
		"9007199254740993.0", "9223372036854775807.0", "9223372036854775808.0", "-9223372036854775808e0", "1e18", "1e19",
		"0.00000000000000000000000000001e30",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
		if value := jsontext.Value(text); value.Kind() != '0' || !value.IsValid() || len(exponent) > 4 {
			return
		}
		exact, _ := new(big.Rat).SetString(strings.TrimSpace(text))
		whole := exact.IsInt() && exact.Num().IsInt64()
		var got struct {
			N *int64 `json:"N"`
		}
		err := unmarshal(bytes.NewBufferString(`{"N": `+text+`}`), &got, false)
		if (err == nil) != whole || whole && *got.N != exact.Num().Int64() {
			t.Errorf("%s is %v, and was read with the error %v", text, exact, err)
		}
	})
}

func TestAFaultIsNamedByItsField(t *testing.T) {
	const first = `{"lines": [{"sku": "A", "quantity": 2.0}, `
	for rest, want := range map[string]string{
		`{"quantity": 1.5}]}`:             "lines[1].quantity must be a whole number",
		`{"quantity": 1e99999999999}]}`:   "lines[1].quantity must be a whole number",
		`{"quantity": "2"}]}`:             "lines[1].quantity must be a whole number",
		`{"sku": 2.0}]}`:                  "lines[1].sku must be a string",
		`{}], "colour": 1}`:               "colour is not a known field",
		`{}], "risk_level": null, "x": 1`: "not valid JSON",
	} {
		var request client.OrderRequest
		if err := unmarshal(bytes.NewBufferString(first+rest), &request, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rest, err, want)
		}
	}
}
