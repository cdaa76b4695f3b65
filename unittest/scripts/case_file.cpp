#include "scripts/case_file.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

#include "support/log.h"
#include "support/simulation.h"

namespace gale::test {
namespace {

// The word that begins `text`, which loses it and the blanks around it.
std::string take_word(std::string &text) {
  std::istringstream stream(text);
  std::string word;
  stream >> word >> std::ws;
  text.clear();
  std::getline(stream, text);
  text.erase(text.find_last_not_of(" \t") + 1);
  return word;
}

template <class T>
bool read_number(const std::string &text, T &number) {
  std::istringstream stream(text);
  return stream >> number && stream.eof();
}

bool read_expectation(std::string text, Case &test) {
  const std::string what = take_word(text);
  if (what == "resident") return text.empty() || read_number(text, test.resident_steps.emplace());
  if (what == "visits") return read_number(text, test.visits.emplace());
  if (what == "no-visits") return test.no_visits = text.empty();
  if (what == "stock") return test.unaccelerated = text.empty();
  if (what == "offload") {
    test.why_offloaded.push_back(text);
  } else if (what == "log") {
    test.in_log.push_back(text);
  } else if (what == "no-log") {
    test.not_in_log.push_back(text);
  } else if (what == "error") {
    test.error = text;
  } else if (what == "gale-error") {
    test.gale_error = text;
  } else {
    return false;
  }
  return !text.empty();
}

bool read_directive(std::string text, Case &test) {
  const std::string name = take_word(text);
  if (name == "#expect") return read_expectation(text, test);
  if (name == "#mixed") return test.mixed = text.empty();
  if (name == "#offloaded") return test.offloaded = text.empty();
  if (name == "#one-rank") return test.one_rank = !text.empty();
  if (name == "#ranks") return test.on_ranks = text.empty();
  if (name == "#stock-fails-in") return !(test.stock_fails_in = text).empty();
  if (name == "#scale") return read_number(text, test.least_scale);
  if (name == "#gale") test.settings += " " + text;
  return name == "#gale";
}

Case make_case(const std::string &name, const std::string &script) {
  Case test;
  test.name = name;
  test.script = script;
  for (const std::string &line : lines_of(script)) {
    const std::vector<std::string> words = words_of(line);
    const bool directive = !words.empty() && words[0][0] == '#' && std::isalpha(words[0][1]) != 0;
    if (directive && !read_directive(line, test)) test.mistake = "cannot read '" + line + "'";
  }
  return test;
}

}  // namespace

std::vector<Case> cases_in(const std::string &name, const std::string &text) {
  std::string head;
  std::string tail;
  std::vector<std::pair<std::string, std::string>> sections;
  std::string *part = &head;
  for (const std::string &line : lines_of(text)) {
    std::string rest = line;
    const std::string first = take_word(rest);
    if (first == "#case") {
      part = &sections.emplace_back(rest, "").second;
    } else if (first == "#tail") {
      part = &tail;
    } else {
      *part += line + '\n';
    }
  }
  if (sections.empty()) return {make_case(name, head + tail)};
  std::vector<Case> cases;
  std::set<std::string> taken;
  for (const auto &[title, body] : sections) {
    cases.push_back(make_case(std::string(name).append("/").append(title),
                              std::string(head).append(body).append(tail)));
    if (words_of(title).size() != 1 || !taken.insert(title).second)
      cases.back().mistake = "'#case' takes one word, which no other case of the file has";
  }
  return cases;
}

std::vector<Case> cases_under(const std::string &folder) {
  std::set<std::filesystem::path> files;
  std::error_code absent;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (entry.path().extension() == ".in") files.insert(entry.path());
  }
  std::vector<Case> cases;
  for (const auto &file : files) {
    const auto found =
        cases_in(file.lexically_relative(folder).replace_extension(), read_file(file));
    cases.insert(cases.end(), found.begin(), found.end());
  }
  return cases;
}

}  // namespace gale::test
