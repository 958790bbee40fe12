package primitives_test

import (
	"testing"

	"github.com/redis/go-redis/v9"
)

var deductScript = redis.NewScript(`
if tonumber(redis.call('GET', KEYS[1])) < tonumber(ARGV[1]) then return 0 end
redis.call('DECRBY', KEYS[1], ARGV[1])
return 1`)

func BenchmarkCheckAndDeduct(b *testing.B) {
	client := startRedis(b)
	b.Run("Lua", func(b *testing.B) {
		// The last tenth of the buyers come too late, so that the check has work to do.
		ctx, stocked := b.Context(), int64(b.N-b.N/10)
		must(b, client.Set(ctx, "stock", stocked, 0).Err())
		sold := contend(b, func(int64) (bool, error) { return deductScript.Run(ctx, client, []string{"stock"}, 1).Bool() })

		left, err := client.Get(ctx, "stock").Int64()
		must(b, err)
		expect(b, "units sold", sold, stocked)
		expect(b, "units left", left, 0)
	})
}
