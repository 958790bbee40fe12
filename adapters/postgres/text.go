package postgres

import (
	"bytes"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// Neither text nor jsonb holds a NUL, which a reason or metadata may have. It is stored
// as U+0001 U+0002, and U+0001 twice. No name has either, so keys are stored as they are.
var (
	escapeText   = strings.NewReplacer("\x00", "\x01\x02", "\x01", "\x01\x01")
	unescapeText = strings.NewReplacer("\x01\x02", "\x00", "\x01\x01", "\x01")

	// The first pair passes over an escaped backslash, which begins no escape.
	escapeJSON   = strings.NewReplacer(`\\`, `\\`, `\u0000`, `\u0001\u0002`, `\u0001`, `\u0001\u0001`)
	unescapeJSON = strings.NewReplacer(`\\`, `\\`, `\u0001\u0002`, `\u0000`, `\u0001\u0001`, `\u0001`)
)

// escapedControl begins each of those characters in JSON.
const escapedControl = `\u000`

func scanEach(rows pgx.Rows, scan func(sqlstore.Row) error) error {
	for rows.Next() {
		if err := scan(unescaping{rows}); err != nil {
			return err
		}
	}
	return rows.Err()
}

// unescaping gives a row's text as it was before it was stored.
type unescaping struct{ rows pgx.Rows }

func (u unescaping) Scan(into ...any) error {
	if err := u.rows.Scan(into...); err != nil {
		return err
	}
	for i, field := range u.rows.FieldDescriptions() {
		switch value := into[i].(type) {
		case *string:
			if strings.Contains(*value, "\x01") {
				*value = unescapeText.Replace(*value)
			}
		case *[]byte:
			if field.DataTypeOID == pgtype.JSONBOID && bytes.Contains(*value, []byte(escapedControl)) {
				*value = []byte(unescapeJSON.Replace(string(*value)))
			}
		}
	}
	return nil
}
