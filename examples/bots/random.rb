# This bot plays every game, by picking one of its choices at random.
require "json"

$stdout.sync = true
$stdin.each_line do |line|
  puts JSON.parse(line).dig("snapshot", "prompt", "choices").sample["text"]
end
