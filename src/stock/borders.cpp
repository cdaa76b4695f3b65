#include "stock/borders.h"

#include <algorithm>
#include <typeinfo>
#include <vector>

#include "atom.h"
#include "atom_vec.h"
#include "base/cores.h"
#include "base/scoped.h"
#include "comm_brick.h"
#include "neighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// CommBrick::borders reads all positions once for each face. This is for a rank that is its own
// neighbor, with one layer of images, and reads them once in all.
class OwnImages {
 public:
  explicit OwnImages(LAMMPS *lmp)
      : atom_(*lmp->atom), comm_(dynamic_cast<CommBrick &>(*lmp->comm)) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int side = 0; side < 2 * comm_.maxneed[axis]; ++side) {
        const int swap = static_cast<int>(faces_.size());
        const bool sends = comm_.sendneed[axis][side] > 0;
        faces_.push_back(
            {axis, sends ? comm_.slablo[swap] : 1, sends ? comm_.slabhi[swap] : 0, {}});
      }
    }
  }

  void make(int threads) {
    choose_owned(threads);
    int imaged = 0;  // the ghosts along the earlier axes, which have images too
    for (std::size_t swap = 0; swap < faces_.size(); ++swap) {
      Face &face = faces_[swap];
      if (swap % 2 == 0) imaged = atom_.nghost;
      for (int i = atom_.nlocal; i < atom_.nlocal + imaged; ++i) {
        if (face.holds(atom_.x[i])) face.atoms.push_back(i);
      }
      add_ghosts(static_cast<int>(swap), face.atoms);
    }
    int most = 0;
    for (const Face &face : faces_) most = std::max(most, static_cast<int>(face.atoms.size()));
    comm_.smax = comm_.rmax = most;
    const int doubles = most * std::max(comm_.maxforward, comm_.maxreverse);
    if (doubles > comm_.maxsend) comm_.grow_send(doubles, 0);
    if (doubles > comm_.maxrecv) comm_.grow_recv(doubles);
    if (atom_.map_style != Atom::MAP_NONE) atom_.map_set();
  }

 private:
  struct Face {
    int axis;
    double lo, hi;
    std::vector<int> atoms;

    bool holds(const double *x) const { return x[axis] >= lo && x[axis] <= hi; }
  };

  void choose_owned(int threads) {
    std::vector<std::vector<Face>> found(threads);
    in_pieces(threads, atom_.nlocal, [&](int piece, int first, int end) {
      std::vector<Face> own = faces_;
      for (int i = first; i < end; ++i) {
        for (Face &face : own) {
          if (face.holds(atom_.x[i])) face.atoms.push_back(i);
        }
      }
      found[piece] = std::move(own);
    });
    for (const std::vector<Face> &piece : found) {
      for (std::size_t k = 0; k < faces_.size(); ++k) {
        faces_[k].atoms.insert(faces_[k].atoms.end(), piece[k].atoms.begin(), piece[k].atoms.end());
      }
    }
  }

  void add_ghosts(int swap, const std::vector<int> &sources) {
    const int count = static_cast<int>(sources.size());
    const int first = atom_.nlocal + atom_.nghost;
    if (count > comm_.maxsendlist[swap]) comm_.grow_list(swap, count);
    if (count * comm_.size_border > comm_.maxsend) comm_.grow_send(count * comm_.size_border, 0);
    std::copy(sources.begin(), sources.end(), comm_.sendlist[swap]);

    const bool moving = comm_.ghost_velocity != 0;
    const auto pack = moving ? &AtomVec::pack_border_vel : &AtomVec::pack_border;
    const auto unpack = moving ? &AtomVec::unpack_border_vel : &AtomVec::unpack_border;
    (atom_.avec->*pack)(count, comm_.sendlist[swap], comm_.buf_send, comm_.pbc_flag[swap],
                        comm_.pbc[swap]);
    (atom_.avec->*unpack)(count, first, comm_.buf_send);
    atom_.nghost += count;

    comm_.firstrecv[swap] = first;
    comm_.sendnum[swap] = comm_.recvnum[swap] = count;
    comm_.size_forward_recv[swap] = count * comm_.size_forward;
    comm_.size_reverse_send[swap] = comm_.size_reverse_recv[swap] = count * comm_.size_reverse;
  }

  Atom &atom_;
  CommBrick &comm_;
  std::vector<Face> faces_;
};

bool has_one_plain_layer(LAMMPS *lmp) {
  const Comm &comm = *lmp->comm;
  if (typeid(comm) != typeid(CommBrick) || comm.nprocs > 1) return false;
  const int *layers = dynamic_cast<const CommBrick &>(comm).maxneed;
  return comm.mode == Comm::SINGLE && comm.bordergroup == 0 &&
         lmp->neighbor->style != Neighbor::MULTI && *std::max_element(layers, layers + 3) <= 1;
}

}  // namespace

void find_borders(LAMMPS *lmp) {
  has_one_plain_layer(lmp) ? OwnImages(lmp).make(threads_for_atoms(lmp)) : lmp->comm->borders();
}

void leave_borders_empty(LAMMPS *lmp) {
  {
    const Scoped<int> nobody(lmp->atom->nlocal, 0);
    lmp->comm->borders();
  }
  if (lmp->atom->map_style != Atom::MAP_NONE) lmp->atom->map_set();
}

}  // namespace gale
