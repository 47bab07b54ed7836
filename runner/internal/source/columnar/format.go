package columnar

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gradebox/gradebox/graders/canon"
)

// A formatter appends a stored value, not null, as text or as JSON.
type formatter func(dst []byte, v parquet.Value) ([]byte, canon.Kind)

const secondsPerDay = 24 * 60 * 60

func formatterFor(schema *parquet.Column) formatter {
	switch logical := logicalType(schema).(type) {
	case *format.JsonType:
		return appendEmbeddedJSON
	case *format.DecimalType:
		return decimalFormatter(int(logical.Scale))
	case *format.IntType:
		if !logical.IsSigned {
			return appendUnsigned
		}
	case *format.UUIDType:
		return func(dst []byte, v parquet.Value) ([]byte, canon.Kind) {
			b := v.ByteArray()
			return fmt.Appendf(dst, "%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]), canon.Text
		}
	case *format.DateType:
		return func(dst []byte, v parquet.Value) ([]byte, canon.Kind) {
			return time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC().AppendFormat(dst, time.DateOnly), canon.Text
		}
	case *format.TimestampType:
		return timestampFormatter(logical)
	}
	return appendPlain
}

func appendPlain(dst []byte, v parquet.Value) ([]byte, canon.Kind) {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(dst, v.Boolean()), canon.JSON
	case parquet.Int32:
		return strconv.AppendInt(dst, int64(v.Int32()), 10), canon.JSON
	case parquet.Int64:
		return strconv.AppendInt(dst, v.Int64(), 10), canon.JSON
	case parquet.Float:
		return appendFloat(dst, float64(v.Float()), 32), canon.JSON
	case parquet.Double:
		return appendFloat(dst, v.Double(), 64), canon.JSON
	case parquet.Int96: // a timestamp, as nanoseconds into a Julian day
		const julianDayOf1970 = 2440588
		words := v.Int96()
		at := time.Unix((int64(words[2])-julianDayOf1970)*secondsPerDay, int64(words[1])<<32|int64(words[0]))
		return at.UTC().AppendFormat(dst, time.RFC3339Nano), canon.Text
	}
	return append(dst, v.ByteArray()...), canon.Text
}

func appendEmbeddedJSON(dst []byte, v parquet.Value) ([]byte, canon.Kind) {
	dst, kind, err := canon.Append(dst, v.ByteArray())
	if err != nil {
		panic(fmt.Errorf("in a JSON column, %w", err))
	}
	return dst, kind
}

func appendUnsigned(dst []byte, v parquet.Value) ([]byte, canon.Kind) {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(dst, uint64(v.Uint32()), 10), canon.JSON
	}
	return strconv.AppendUint(dst, v.Uint64(), 10), canon.JSON
}

func appendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return append(dst, "null"...)
	}
	return jsontext.AppendFloat(dst, f, bits)
}

func decimalFormatter(scale int) formatter {
	const maxScale = 1000 // Arrow's widest decimal has 76 digits
	if scale < 0 || scale > maxScale {
		panic("a decimal column has the scale " + strconv.Itoa(scale))
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(dst []byte, v parquet.Value) ([]byte, canon.Kind) {
		n := new(big.Int)
		switch v.Kind() {
		case parquet.Int32:
			n.SetInt64(int64(v.Int32()))
		case parquet.Int64:
			n.SetInt64(v.Int64())
		default: // big-endian two's complement
			b := v.ByteArray()
			if n.SetBytes(b); len(b) > 0 && b[0] >= 0x80 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
			}
		}
		return append(dst, new(big.Rat).SetFrac(n, unit).FloatString(scale)...), canon.JSON
	}
}

func timestampFormatter(logical *format.TimestampType) formatter {
	layout := "2006-01-02T15:04:05.999999999"
	if logical.IsAdjustedToUTC {
		layout += "Z"
	}
	toTime := func(nanoseconds int64) time.Time { return time.Unix(0, nanoseconds) }
	switch logical.Unit.Value.(type) {
	case *format.MilliSeconds:
		toTime = time.UnixMilli
	case *format.MicroSeconds:
		toTime = time.UnixMicro
	}
	return func(dst []byte, v parquet.Value) ([]byte, canon.Kind) {
		return toTime(v.Int64()).UTC().AppendFormat(dst, layout), canon.Text
	}
}
