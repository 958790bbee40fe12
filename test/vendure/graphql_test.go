package vendure_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/orderd/orderd/internal/testkit/httpcall"
)

// No connection is kept, since the shop is killed, and closes idle ones.
var web = &http.Client{Timeout: 3 * time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}

// refusals selects what any of Vendure's error results says.
const refusals = `... on ErrorResult { errorCode message }`

// reply has the fields that the tests select, of any of Vendure's types.
type reply struct {
	ID, Code, State, Token                  string
	ErrorCode, Message                      string
	TransitionError, PaymentErrorMessage    string
	FulfillmentHandlerError                 string
	StockLevel, Availability                string
	StockOnHand, StockAllocated             int64
	TotalWithTax                            int64
	CustomFields                            struct{ OrderdProblem string }
	Data                                    struct{ Note string }
	Lines, Payments, Variants, Items, Batch []reply
	StockLevels                             []reply
	History                                 *reply
}

// UnmarshalJSON puts a list in Batch.
func (r *reply) UnmarshalJSON(text []byte) error {
	if bytes.HasPrefix(text, []byte("[")) {
		return json.Unmarshal(text, &r.Batch)
	}
	type fields reply
	return json.Unmarshal(text, (*fields)(r))
}

// refusal returns the most telling text of an error result, or "" for a success.
func (r reply) refusal() string {
	return cmp.Or(r.TransitionError, r.PaymentErrorMessage, r.FulfillmentHandlerError, r.ErrorCode)
}

// session is one visitor of the shop's or the admin's API.
type session struct {
	url, token, channel string
}

// send runs a document with one field, and returns that field.
func (s *session) send(format string, args ...any) (reply, error) {
	body, err := json.Marshal(map[string]string{"query": fmt.Sprintf(format, args...)})
	if err != nil {
		return reply{}, err
	}
	answer, err := httpcall.Caller{URL: s.url, Client: web}.Send(context.Background(), http.MethodPost, "", string(body),
		"Authorization: Bearer "+s.token, "Vendure-Token: "+s.channel)
	if err != nil {
		return reply{}, err
	}
	if token := answer.Header.Get("Vendure-Auth-Token"); token != "" && token != s.token {
		s.token = token
	}
	return fieldOf(answer.Text)
}

func fieldOf(text string) (field reply, err error) {
	var answer struct {
		Data   map[string]reply
		Errors []struct{ Message string }
	}
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		return field, err
	}
	if len(answer.Errors) > 0 {
		return field, errors.New(answer.Errors[0].Message)
	}
	for _, only := range answer.Data {
		field = only
	}
	return field, nil
}

// try is send for a request that gets a result, which may be an error result.
func (s *session) try(t *testing.T, format string, args ...any) reply {
	t.Helper()
	field, err := s.send(format, args...)
	must(t, err)
	return field
}

// do is send for a request that must succeed.
func (s *session) do(t *testing.T, format string, args ...any) reply {
	t.Helper()
	return accepted(t, s.try(t, format, args...))
}

func accepted(t *testing.T, r reply) reply {
	t.Helper()
	expect(t, "refusal", r.refusal(), "")
	return r
}
