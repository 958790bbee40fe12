// Checkout is a shop's side of orderd, in plain net/http, to copy from. Each
// command stands for one handler of a real shop. docs/checkout.md is its guide.
//
//	checkout buy CHECKOUT CUSTOMER SKU=QUANTITY...   the customer presses Pay
//	checkout paid ORDER PAYMENT                      the payment provider's notice arrives
//	checkout events CURSOR_FILE                      a worker catches up with what happened
//
// It reads ORDERD_URL and ORDERD_API_KEY.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
)

var errUsage = errors.New("usage: checkout [-hold SECONDS] buy CHECKOUT CUSTOMER SKU=QUANTITY... | paid ORDER PAYMENT | events CURSOR_FILE")

func main() {
	hold := flag.Int("hold", 900, "seconds for which a new order holds its stock")
	flag.Parse()
	api := orderd{url: cmp.Or(os.Getenv("ORDERD_URL"), "http://127.0.0.1:8080"), key: os.Getenv("ORDERD_API_KEY")}
	if err := run(context.Background(), api, *hold, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, api orderd, hold int, args []string) error {
	switch {
	case len(args) >= 4 && args[0] == "buy":
		lines, err := parseLines(args[3:])
		if err != nil {
			return err
		}
		return buy(ctx, api, cart{Checkout: args[1], Customer: args[2], Lines: lines, HoldSeconds: hold})
	case len(args) == 3 && args[0] == "paid":
		return paid(ctx, api, args[1], args[2])
	case len(args) == 2 && args[0] == "events":
		return catchUp(ctx, api, args[1])
	}
	return errUsage
}

func parseLines(args []string) ([]line, error) {
	var lines []line
	for _, arg := range args {
		cut := strings.LastIndex(arg, "=")
		quantity, err := strconv.Atoi(arg[cut+1:])
		if cut < 0 || err != nil {
			return nil, errUsage
		}
		lines = append(lines, line{SKU: arg[:cut], Quantity: quantity})
	}
	return lines, nil
}
