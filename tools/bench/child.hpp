// Another process, and a way to talk to it.
#pragma once

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

/// A child process whose standard input and output are a socket.
class Child {
 public:
  explicit Child(std::vector<std::string> command) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::runtime_error("no socket pair");
    socket_ = ends[0];
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ) != 0) id_ = 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close(socket_);
    if (id_ != 0) waitpid(id_, nullptr, 0);
  }

  bool write(const void* data, std::size_t bytes) const {
    for (std::size_t done = 0; done < bytes;) {  // One call sends at most 2 GiB.
      const ssize_t sent = send(socket_, static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
      if (sent <= 0) return false;
      done += static_cast<std::size_t>(sent);
    }
    return true;
  }
  bool read(void* data, std::size_t bytes) const {
    return recv(socket_, data, bytes, MSG_WAITALL) == static_cast<ssize_t>(bytes);
  }

 private:
  int socket_ = -1;
  pid_t id_ = 0;
};

}  // namespace bench
