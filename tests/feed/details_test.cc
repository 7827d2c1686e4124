// Threats, references and dates.
#include <gmock/gmock.h>

#include "feed/transcript.h"
#include "io/date.h"

namespace urlsieve::testing {
namespace {

using Outcome = io::Date::Outcome;

constexpr int64_t kDay = 1801526400;  // 2027-02-02, by `date +%s`.

TEST(Dates, AreReadInEachForm) {
  const std::pair<const char*, int64_t> cases[] = {
      {"2027-02-02", 0},
      {"2027/2/2 10:25:00", 37500},
      {"2027-02-02T10:25:07.123456Z", 37507},
      {"2027-02-02T10:25:00+02:00", 30300},
      {"2027-02-02 10:25 -0130", 42900},
      {"2027-02-02 10:25:00 UTC", 37500},
      {"2027-02-02 10:25:00 +0000 UTC", 37500},
      {"20270202", 0},
      {"20270202T102500Z", 37500},
      {"20270202102500", 37500},
      {"3.2.2027", 86400},
      {"02/02/2027 12:05 AM", 300},
      {"2/13/2027 1:00:00 PM", 11 * 86400 + 46800},
      {"13/02/2027", 11 * 86400},
      {"1801526401", 1},
      {"1801526401.5", 1},
      {"1801526401999", 1},
      {"Feb 3, 2027", 86400},
      {"3rd February 2027", 86400},
      {"03-Feb-2027", 86400},
      {"Tue, 02 Feb 2027 10:25:00 GMT", 37500},
  };
  for (const auto& [text, after] : cases) {
    EXPECT_EQ(io::ReadDate(text).seconds, kDay + after) << text;
  }
}

TEST(Dates, AreNeverGuessed) {
  for (const char* text : {"", "Never", "none", "null", "0",
                           "0001-01-01T00:00:00Z", "1970-01-01 00:00:00"}) {
    EXPECT_EQ(io::ReadDate(text).outcome, Outcome::kAbsent) << text;
  }
  for (const char* text : {"01/02/2027", "1-2-2027 10:00", "13/02/27"}) {
    EXPECT_EQ(io::ReadDate(text).outcome, Outcome::kAmbiguous) << text;
  }
  for (const char* text : {"soon", "2027", "2027-02-30", "2027-13-01", "46420",
                           "2027-02-02 25:00", "2027-02-02 10:00 CST"}) {
    EXPECT_EQ(io::ReadDate(text).outcome, Outcome::kUnreadable) << text;
  }
}

TEST(Details, ComeFromTheColumnsThatFeedsUse) {
  const std::pair<const char*, const char*> cases[] = {
      {"url,threat,reference,first_seen,expires\na.test,x,R-1,2027-02-02,"
       "2100-01-01\nb.test,,,,never\n",
       "a.test threat=x reference=R-1 first_seen=1801526400 "
       "expires=4102444800 | b.test"},
      {"# id,dateadded,url,threat,tags,urlhaus_link\n"
       "1,2027-02-02 00:00:01,http://a.test/1,dropper,elf,https://f.test/1\n",
       "http://a.test/1 threat=dropper reference=https://f.test/1 "
       "first_seen=1801526401"},
      {"ioc_value,ioc_type,threat_type,malware_printable\n"
       "a.test,domain,botnet_cc,Kit\nb.test,domain,botnet_cc,Unknown malware\n",
       "a.test threat=Kit | b.test threat=botnet_cc"},
      {"url,phish_detail_url,target\nhttp://a.test/,https://f.test/1,Bank\n",
       "http://a.test/ threat=phishing: Bank reference=https://f.test/1"},
      {"category,type,value,to_ids,date\n"
       "Network activity,domain,a.test,1,20270202\n",
       "a.test first_seen=1801526400"},
      {"2027-02-02 00:00:00,u,domain,a.test,#scam,https://x.com/u/status/1\n",
       "a.test threat=#scam reference=https://x.com/u/status/1 "
       "first_seen=1801526400"},
      {R"([{"url": "a.test", "malware": "Kit", "first_seen": 1801526400,
            "expires": null}])",
       "a.test threat=Kit first_seen=1801526400"},
      {"url,expires\na.test,01/02/2027\n",
       "!an ambiguous expiry date, so it never expires; write it as YYYY-MM-DD "
       "| a.test"},
      {"url,first_seen\na.test,lately\n",
       "!an unreadable first-seen date is left out; write it as YYYY-MM-DD | "
       "a.test"},
      {"# urlsieve rules\na.test\tlog\timportant\theld-back\tthreat=a%09%2541"
       "\texpires=2100-01-01T00:00:00Z\n[section]\n@@b.test\twide\n@@c.test\n"
       "/a b+/\nd.test\tloud\n",
       "a.test log important held-back threat=a\t%41 expires=4102444800 | "
       "[section] | b.test wide | c.test exception | /a b+/ | "
       "(has a field that is not understood)"},
  };
  for (const auto& [feed, said] : cases) EXPECT_EQ(Transcribe(feed), said);
}

}  // namespace
}  // namespace urlsieve::testing
