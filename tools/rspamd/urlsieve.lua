-- An rspamd plug-in that asks `urlsieve serve` about each message. See
-- docs/guides/mail.md.

local http = require "rspamd_http"
local logger = require "rspamd_logger"
local ucl = require "ucl"

local options = rspamd_config:get_all_opt("urlsieve") or {}
local base_url = (options.url or "http://127.0.0.1:8787"):gsub("/+$", "")
local timeout = options.timeout or 5 -- rspamd gives a whole message 8 seconds.

local symbols = {
  { name = "URLSIEVE_BLOCKED", score = 10, description = "Holds a listed URL" },
  { name = "URLSIEVE_FLAGGED", score = 0, description = "Holds a URL that a feed only logs" },
  { name = "URLSIEVE_UNSURE", score = 1, description = "Has a part or a URL that could not be checked" },
  { name = "URLSIEVE_FAIL", score = 0, description = "The urlsieve service gave no verdict" },
}

-- A file that cannot be read fails each message, and does not unload the plug-in.
local headers, token_error = {}, nil
if options.token_file then
  local file
  file, token_error = io.open(options.token_file)
  if file then
    headers.Authorization = "Bearer " .. (file:read("*a") or ""):match("%S*")
    file:close()
  end
end

local function escape(text, pattern)
  return (text:gsub(pattern, function(c)
    return ("%%%02X"):format(c:byte())
  end))
end

-- Options go into logs, and into mail headers as SYMBOL(score)[option,option].
local function mark(task, symbol, text)
  task:insert_result(symbol, 1, escape(text:sub(1, 200), "[^%w .:/?=&*+@~_>%%-]"))
end

local function fail(task, cause)
  logger.errx(task, "urlsieve at %s: %s", base_url, cause)
  mark(task, "URLSIEVE_FAIL", cause)
end

local function describe(result)
  for _, listing in ipairs(result.listings) do
    if type(listing.threat) == "string" and not (listing.overridden or listing.held_back) then
      return result.rule:sub(1, 120) .. " " .. listing.threat
    end
  end
  return result.rule
end

local function mark_results(task, results)
  for _, result in ipairs(results) do
    if result.verdict == "blocked" then
      mark(task, "URLSIEVE_BLOCKED", describe(result))
    elseif result.verdict == "flagged" then
      mark(task, "URLSIEVE_FLAGGED", describe(result))
    elseif result.verdict == "maybe" then
      -- Its cause names the service's files, and is in the service's log.
      mark(task, "URLSIEVE_UNSURE", result.url)
    end
  end
end

local function mark_scan(task, reply)
  mark_results(task, reply.findings)
  for _, unread in ipairs(reply.unread) do
    mark(task, "URLSIEVE_UNSURE", (unread.part ~= "" and unread.part .. ": " or "") .. unread.cause)
  end
end

local function check(task)
  if token_error then
    return fail(task, token_error)
  end
  local function on_response(failure, status, text)
    if failure then
      return fail(task, tostring(failure))
    end
    local parser = ucl.parser()
    local reply = text and parser:parse_string(text) and parser:get_object() or {}
    if status ~= 200 then
      fail(task, ("HTTP %d: %s"):format(status, tostring(reply.error or "no cause given")))
    elseif not pcall(mark_scan, task, reply) then
      fail(task, "the reply is not one of urlsieve")
    end
  end
  local request = {
    task = task,
    url = base_url .. "/scan",
    method = "POST",
    headers = headers,
    body = task:get_content(),
    timeout = timeout,
    callback = on_response,
  }
  if not http.request(request) then
    fail(task, "cannot connect")
  end
end

local parent = rspamd_config:register_symbol({
  name = "URLSIEVE_CHECK",
  type = "callback",
  group = "urlsieve",
  augmentations = { ("timeout=%f"):format(timeout) },
  callback = check,
})
for _, symbol in ipairs(symbols) do
  symbol.type, symbol.parent, symbol.group, symbol.one_shot = "virtual", parent, "urlsieve", true
  rspamd_config:register_symbol(symbol)
end
